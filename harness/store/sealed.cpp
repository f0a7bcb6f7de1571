#include "store/sealed.h"

#include "base/error.h"
#include "base/hash.h"

namespace warpgrade::store {
namespace {

constexpr size_t kSealBytes = 65;

std::string seal_of(const fs::path& file, std::string_view contents) {
  return Hasher().add(file.filename().string()).add(contents).hex() + '\n';
}

}  // namespace

void write_sealed(const fs::path& file, std::string_view contents) {
  std::error_code ignored;
  if (fs::is_directory(fs::symlink_status(file, ignored))) fs::remove_all(file, ignored);
  write_private_file(file, seal_of(file, contents).append(contents));
}

std::optional<std::string> read_sealed(const fs::path& file) {
  std::error_code ignored;
  if (!fs::is_regular_file(file, ignored)) return std::nullopt;
  try {
    std::string text = read_file(file);
    if (text.size() < kSealBytes ||
        !text.starts_with(seal_of(file, std::string_view(text).substr(kSealBytes)))) {
      return std::nullopt;
    }
    text.erase(0, kSealBytes);
    return text;
  } catch (const GraderFailure&) {
    return std::nullopt;
  }
}

}  // namespace warpgrade::store
