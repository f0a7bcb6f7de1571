#include "intake/download.h"

#include <fmt/core.h>

#include "base/error.h"
#include "base/text.h"
#include "intake/gather.h"
#include "intake/gradescope_export.h"
#include "intake/listing.h"

namespace warpgrade::intake {
namespace {

constexpr uint64_t kMostDownloadBytes = uint64_t{64} << 30;
constexpr uint64_t kMostDownloadEntries = 2'000'000;

/// Decoding can double a name's length, past the 255 bytes that file systems allow.
std::string shortened(std::string_view part) {
  if (part.size() <= 240) return std::string(part);
  const auto boundary = [&](size_t at) {
    while ((part[at] & 0xc0) == 0x80) --at;
    return at;
  };
  return fmt::format("{}{}", part.substr(0, boundary(150)),
                     part.substr(boundary(part.size() - 80)));
}

/// Creates the folders above the entry. A name that is taken gets a counter, so no file is lost.
fs::path make_place(const fs::path& root, std::string_view path, bool is_folder) {
  const auto parts = split(path, '/');
  fs::path place = root;
  for (size_t i = 0; i < parts.size() && !path.empty(); ++i) {
    const bool folder = is_folder || i + 1 < parts.size();
    const fs::path name = shortened(parts[i]);
    const fs::path parent = place;
    place = parent / name;
    for (int copy = 1; fs::exists(place) && !(folder && fs::is_directory(place)); ++copy) {
      place =
          parent / fmt::format("{} ({}){}", name.stem().string(), copy, name.extension().string());
    }
    if (folder) fs::create_directory(place);
  }
  return place;
}

/// Debris is dropped, but its owner stays: they may have sent nothing else. In a flat download the
/// owner is in the file's own name.
std::string_view before_debris(std::string_view path) {
  for (const std::string_view part : split(path, '/')) {
    if (is_debris_in_class(part)) return folder_of(path.substr(0, part.data() - path.data()));
  }
  return path;
}

/// Returns the bytes written.
uint64_t unpack_file(ArchiveReader& reader, const ArchiveEntry& entry, const fs::path& place,
                     const Limits& limits) {
  write_file(place, "");
  const std::string_view name = file_name(entry.name.path);
  if (entry.type == ArchiveEntry::Type::link) {
    // Whose folder is whose is not known yet, so any step upwards may leave it.
    if (clean_path(entry.target).escapes) throw Refusal(leaves_its_folder(entry));
    fs::remove(place);
    return 0;
  }
  if (entry.size > limits.unpacked_bytes) throw Refusal(past_unpacked_limit(name, limits));
  const Role role = name == kGradescopeMetadata ? Role::archive : role_of(name);
  if (entry.type != ArchiveEntry::Type::file || role == Role::other) return 0;
  if (role == Role::archive) {
    if (!reader.save(place, limits.unpacked_bytes)) {
      throw Refusal(past_unpacked_limit(name, limits));
    }
  } else if (role == Role::text || role == Role::document) {
    const uint64_t most = role == Role::text ? kMostTextBytes : kMostDocumentBytes;
    if (entry.size > most) {
      // Its size shows that it was left out, and takes no room.
      fs::resize_file(place, most + 1);
      return 0;
    }
    reader.save(place, most + 1);
  } else if (!reader.save(place, limits.source_bytes)) {
    throw Refusal(past_source_limit(name, limits));
  }
  return fs::file_size(place);
}

}  // namespace

Download::Download(const fs::path& archive, const Limits& limits) try {
  ArchiveReader reader(archive, archive.string());
  uint64_t entries = 0;
  uint64_t bytes = 0;
  while (const std::optional<ArchiveEntry> entry = reader.next()) {
    if (++entries > kMostDownloadEntries || bytes > kMostDownloadBytes) {
      throw Refusal(fmt::format("{} is past the limit for a class: {} files, or {} GiB",
                                archive.string(), with_commas(kMostDownloadEntries),
                                kMostDownloadBytes >> 30));
    }
    const std::string_view path = before_debris(entry->name.path);
    const bool whole =
        path == entry->name.path && !path.empty() && !entry->name.escapes && !entry->too_long;
    const bool is_file = whole && entry->type != ArchiveEntry::Type::folder;
    const fs::path place = make_place(folder(), path, !is_file);
    try {
      if (entry->name.escapes) throw Refusal(leaves_its_folder(*entry));
      if (entry->too_long) throw Refusal(too_long_a_path(*entry));
      if (is_file) bytes += unpack_file(reader, *entry, place, limits);
    } catch (const Refusal& refusal) {
      refusals_.emplace(place, refusal.what());
      if (is_file) write_file(place, "");
    }
  }
} catch (const Refusal& refusal) {
  throw UsageError(refusal.what());
}

}  // namespace warpgrade::intake
