#include <archive.h>
#include <archive_entry.h>
#include <fmt/core.h>

#include <ctime>
#include <memory>
#include <tuple>

#include "author/handout.h"
#include "base/error.h"
#include "store/output.h"

namespace warpgrade::author {
namespace {

la_ssize_t append_to_string(archive* /*writer*/, void* bytes, const void* more, size_t count) {
  static_cast<std::string*>(bytes)->append(static_cast<const char*>(more), count);
  return static_cast<la_ssize_t>(count);
}

std::string archive_of(const Handout& handout, const fs::path& target, const fs::path& folder) {
  std::string bytes;
  const std::unique_ptr<archive, int (*)(archive*)> writer(archive_write_new(), archive_write_free);
  const auto check = [&](la_ssize_t status) {
    if (status >= 0 || status == ARCHIVE_WARN) return;
    const char* cause = archive_error_string(writer.get());
    throw GraderFailure(fmt::format("cannot pack {}: {}", target.string(), cause ? cause : ""));
  };
  check(archive_write_set_format_filter_by_ext(writer.get(), target.c_str()));
  check(archive_write_set_bytes_in_last_block(writer.get(), 1));
  check(archive_write_open(writer.get(), &bytes, nullptr, append_to_string, nullptr));
  for (const auto& [name, contents] : handout.files) {
    const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                         archive_entry_free);
    archive_entry_set_pathname(entry.get(), (folder / name).c_str());
    archive_entry_set_mode(entry.get(), AE_IFREG | 0644);
    archive_entry_set_mtime(entry.get(), std::time(nullptr), 0);
    archive_entry_set_size(entry.get(), std::ssize(contents));
    check(archive_write_header(writer.get(), entry.get()));
    check(archive_write_data(writer.get(), contents.data(), contents.size()));
  }
  check(archive_write_close(writer.get()));
  return bytes;
}

}  // namespace

void write_handout(const Handout& handout, const fs::path& target) {
  const std::string name = target.filename();
  for (const std::string_view ending : {".zip", ".tar", ".tar.gz", ".tgz"}) {
    if (!name.ends_with(ending)) continue;
    const std::string folder = name.substr(0, name.size() - ending.size());
    // With no test of kind, any file but our own is refused, so none is moved aside.
    std::ignore = store::OutputFile(target, "--out").write(archive_of(handout, target, folder));
    return;
  }
  // What is there already might be a solution, and would go out with the rest.
  if (fs::exists(target) && !(fs::is_directory(target) && fs::is_empty(target))) {
    throw UsageError(fmt::format("{} exists and is not an empty folder", target.string()));
  }
  for (const auto& [path, contents] : handout.files) write_file(target / path, contents);
}

}  // namespace warpgrade::author
