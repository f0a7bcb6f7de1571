#include "intake/archive_reader.h"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>

#include "base/error.h"
#include "base/text.h"

namespace warpgrade::intake {
namespace {

constexpr size_t kChunkBytes = 1 << 16;
constexpr size_t kMostPathBytes = 2000;
constexpr int kMostPathParts = 64;

/// Enough folders to tell whose path it is.
std::string_view start_of_path(std::string_view path) {
  constexpr int kOwnersParts = 8;
  size_t end = 0;
  for (int part = 0; part < kOwnersParts && path.find_first_of("/\\", end + 1) < kMostPathBytes;
       ++part) {
    end = path.find_first_of("/\\", end + 1);
  }
  return path.substr(0, end);
}

ArchiveEntry::Type type_of(archive_entry* entry) {
  if (archive_entry_hardlink(entry) != nullptr) return ArchiveEntry::Type::link;
  switch (archive_entry_filetype(entry)) {
    case AE_IFREG:
      return ArchiveEntry::Type::file;
    case AE_IFDIR:
      return ArchiveEntry::Type::folder;
    case AE_IFLNK:
      return ArchiveEntry::Type::link;
    default:
      return ArchiveEntry::Type::special;
  }
}

}  // namespace

ArchiveReader::Utf8Locale::Utf8Locale() {
  static const auto utf8 = ::newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  previous_ = ::uselocale(utf8);
}

ArchiveReader::Utf8Locale::~Utf8Locale() { ::uselocale(previous_); }

ArchiveReader::ArchiveReader(const fs::path& file, std::string shown)
    : shown_(std::move(shown)), archive_(archive_read_new(), archive_read_free) {
  // Not "all": some of the other formats read files of this machine, or start programs.
  for (const auto support : {archive_read_support_format_zip, archive_read_support_format_tar,
                             archive_read_support_format_7zip, archive_read_support_format_rar,
                             archive_read_support_format_rar5, archive_read_support_format_raw,
                             archive_read_support_format_empty, archive_read_support_filter_gzip,
                             archive_read_support_filter_bzip2, archive_read_support_filter_xz,
                             archive_read_support_filter_zstd}) {
    support(archive_.get());
  }
  if (archive_read_open_filename(archive_.get(), file.c_str(), kChunkBytes) != ARCHIVE_OK) fail();
}

std::optional<ArchiveEntry> ArchiveReader::next() {
  archive_entry* header = nullptr;
  const int status = archive_read_next_header(archive_.get(), &header);
  if (status == ARCHIVE_EOF) {
    // libarchive takes the end of the file for the end of a tar, which has a mark of its own.
    const bool is_tar =
        (archive_format(archive_.get()) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_TAR;
    if (is_tar &&
        archive_filter_bytes(archive_.get(), 0) == archive_read_header_position(archive_.get())) {
      throw Refusal(fmt::format("{} is cut short: the end of the archive is missing", shown_));
    }
    return std::nullopt;
  }
  if (status != ARCHIVE_OK && status != ARCHIVE_WARN) fail();

  const char* name = archive_entry_pathname(header);
  if (name == nullptr) name = archive_entry_pathname_utf8(header);
  if (name == nullptr) throw Refusal(fmt::format("{} holds a name that cannot be read", shown_));
  std::string path = name;
  if (archive_format(archive_.get()) == ARCHIVE_FORMAT_RAW) {
    const bool compressed = archive_filter_count(archive_.get()) > 1;
    if (!compressed) throw Refusal(fmt::format("{} is not an archive, or is damaged", shown_));
    path = stem_of(shown_);
  }

  const bool too_long = path.size() > kMostPathBytes || std::ranges::count_if(path, [](char c) {
                                                          return c == '/' || c == '\\';
                                                        }) > kMostPathParts;
  if (too_long) path.resize(start_of_path(path).size());
  ArchiveEntry entry{.type = type_of(header), .name = clean_path(path), .too_long = too_long};
  entry.stored_name = printable_line(to_utf8(path));
  if (path.ends_with('\\')) entry.type = ArchiveEntry::Type::folder;
  if (const char* target = archive_entry_symlink(header)) entry.target = target;
  if (const char* target = archive_entry_hardlink(header)) entry.target = target;
  entry.size = std::max<int64_t>(archive_entry_size(header), 0);
  return entry;
}

std::optional<std::string> ArchiveReader::read(uint64_t limit) {
  std::string bytes;
  if (!stream(limit, [&](std::string_view chunk) { bytes += chunk; })) return std::nullopt;
  return bytes;
}

bool ArchiveReader::save(const fs::path& file, uint64_t limit) {
  std::ofstream out(file, std::ios::binary);
  const auto check = [&] {
    if (out) return;
    throw GraderFailure(fmt::format("cannot write {}: {}", file.string(), std::strerror(errno)));
  };
  const bool whole = stream(limit, [&](std::string_view chunk) {
    out << chunk;
    check();
  });
  out.close();
  check();
  return whole;
}

bool ArchiveReader::stream(uint64_t limit, const std::function<void(std::string_view)>& take) {
  std::array<char, kChunkBytes> chunk;
  uint64_t total = 0;
  while (const la_ssize_t count = archive_read_data(archive_.get(), chunk.data(), chunk.size())) {
    if (count < 0) fail();
    total += count;
    if (total > limit) return false;
    take({chunk.data(), static_cast<size_t>(count)});
  }
  return true;
}

void ArchiveReader::fail() const {
  const char* cause = archive_error_string(archive_.get());
  throw Refusal(fmt::format("cannot unpack {}: {}", shown_,
                            printable_line(trim(cause != nullptr ? cause : "it is damaged"))));
}

}  // namespace warpgrade::intake
