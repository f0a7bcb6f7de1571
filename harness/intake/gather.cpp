#include "intake/gather.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "intake/code_listing.h"
#include "intake/documents.h"

namespace warpgrade::intake {
namespace {

bool looks_like_code(std::string_view bytes) {
  const std::string text = to_utf8(bytes);
  if (text.find('\0') != std::string::npos) return false;
  return std::ranges::any_of(
      std::initializer_list<std::string_view>{"#include", "__global__", "__kernel", "kernel void"},
      [&](std::string_view mark) { return text.find(mark) != std::string::npos; });
}

bool is_code(Role role) {
  return role == Role::source || role == Role::header || role == Role::kernels;
}

bool is_outside(const fs::path& relative) {
  return relative.empty() || relative.is_absolute() || *relative.begin() == "..";
}

bool links_outside(const ArchiveEntry& entry) {
  return entry.type == ArchiveEntry::Type::link &&
         is_outside((fs::path(folder_of(entry.name.path)) / entry.target).lexically_normal());
}

std::string describe_bytes(uint64_t bytes) {
  return bytes >= (1 << 20) ? fmt::format("{} MiB", bytes >> 20) : fmt::format("{} bytes", bytes);
}

}  // namespace

std::string past_source_limit(std::string_view name, const Limits& limits) {
  return fmt::format("{} takes the source files past the limit of {}", name,
                     describe_bytes(limits.source_bytes));
}

std::string past_unpacked_limit(std::string_view name, const Limits& limits) {
  return fmt::format("{} takes the unpacked size past the limit of {}", name,
                     describe_bytes(limits.unpacked_bytes));
}

std::string leaves_its_folder(const ArchiveEntry& entry) {
  return fmt::format("the {} '{}' in an archive leaves its folder",
                     entry.name.escapes ? "path" : "link", entry.stored_name);
}

std::string too_long_a_path(const ArchiveEntry& entry) {
  return fmt::format("the path '{}/...' in an archive is too long or too deep", entry.stored_name);
}

void Gatherer::add(const fs::path& path, const std::string& name) {
  try {
    if (fs::is_directory(path)) {
      add_folder(path, name, fs::canonical(path));
    } else {
      add_file(path, name);
    }
  } catch (const fs::filesystem_error& error) {
    throw Refusal(fmt::format("cannot read {}: {}", to_utf8(error.path1().filename().string()),
                              error.code().message()));
  }
}

void Gatherer::add_source(const fs::path& path, const std::string& name) {
  if (source_bytes_ + fs::file_size(path) > limits_.source_bytes) {
    throw Refusal(past_source_limit(file_name(name), limits_));
  }
  gathered_.files.push_back({name, read_file(path)});
  source_bytes_ += gathered_.files.back().bytes.size();
}

void Gatherer::add_folder(const fs::path& folder, const std::string& name, const fs::path& top) {
  std::vector<fs::path> children;
  for (const fs::directory_entry& child : fs::directory_iterator(folder)) {
    count_entry();
    children.push_back(child.path());
  }
  std::ranges::sort(children);
  for (const fs::path& child : children) {
    const std::string part = decode_name(child.filename().string());
    if (part.empty() || is_debris(part)) continue;
    const fs::file_status status = fs::symlink_status(child);
    if (fs::is_symlink(status)) {
      add_link(child, join_path(name, part), top);
    } else if (fs::is_directory(status)) {
      add_folder(child, join_path(name, part), top);
    } else {
      add_file(child, join_path(name, part));
    }
  }
}

void Gatherer::add_link(const fs::path& link, const std::string& name, const fs::path& top) {
  std::error_code broken;
  const fs::path target = fs::canonical(link, broken);
  const Role role = role_of(name);
  if (!broken && !is_outside(target.lexically_relative(top))) {
    if (fs::is_regular_file(target)) add_file(target, name);
  } else if (role == Role::source || role == Role::archive) {
    throw Refusal(fmt::format("{} is a link that leaves its folder", name));
  } else {
    gathered_.others.push_back(name);
  }
}

void Gatherer::add_file(const fs::path& file, const std::string& name) {
  const Role role = fs::is_regular_file(file) ? role_of(name) : Role::other;
  if (role == Role::archive) {
    add_archive(file, name, 1);
  } else if (is_code(role)) {
    add_source(file, name);
  } else if (role == Role::text && fs::file_size(file) <= kMostTextBytes) {
    keep(name, read_file(file));
  } else if (role == Role::document) {
    const bool fits = fs::file_size(file) <= kMostDocumentBytes - document_bytes_;
    keep_document(name, fits ? std::optional(read_file(file)) : std::nullopt);
  } else {
    gathered_.others.push_back(name);
    if (fs::is_regular_file(file) && fs::file_size(file) <= limits_.source_bytes) {
      gathered_.spares.push_back({name, file});
    }
  }
}

void Gatherer::add_archive(const fs::path& file, const std::string& name, int depth) {
  if (depth > limits_.nested_archives) {
    throw Refusal(fmt::format("{} is past the limit of {} archives within each other", name,
                              limits_.nested_archives));
  }
  gathered_.archives.push_back(name);
  ArchiveReader reader(file, name);
  while (const std::optional<ArchiveEntry> entry = reader.next()) {
    count_entry();
    const std::string entry_name = join_path(name, entry->name.path);
    // Even what is skipped counts: skipping through a compressed tar means unpacking it.
    count_unpacked(entry->size, entry_name);
    if (entry->name.escapes) throw Refusal(leaves_its_folder(*entry));
    if (entry->too_long) throw Refusal(too_long_a_path(*entry));
    if (is_debris(entry->name.path)) continue;
    if (links_outside(*entry)) throw Refusal(leaves_its_folder(*entry));
    if (entry->type == ArchiveEntry::Type::file) add_entry(reader, *entry, entry_name, depth);
  }
}

void Gatherer::add_entry(ArchiveReader& reader, const ArchiveEntry& entry, const std::string& name,
                         int depth) {
  const Role role = role_of(entry.name.path);
  const auto count_undeclared = [&](uint64_t size) {
    count_unpacked(size - std::min(size, entry.size), name);
  };
  const uint64_t room = limits_.unpacked_bytes - unpacked_bytes_ + entry.size;
  if (role == Role::archive) {
    const TempDir scratch;
    const fs::path copy = scratch.path() / "archive";
    if (!reader.save(copy, room)) throw Refusal(past_unpacked_limit(name, limits_));
    count_undeclared(fs::file_size(copy));
    add_archive(copy, name, depth + 1);
  } else if (is_code(role)) {
    std::optional<std::string> bytes = reader.read(limits_.source_bytes - source_bytes_);
    if (!bytes) throw Refusal(past_source_limit(name, limits_));
    keep(name, std::move(*bytes));
  } else if (role == Role::text && entry.size <= kMostTextBytes) {
    keep(name, reader.read(kMostTextBytes).value_or(""));
  } else if (role == Role::document) {
    keep_document(name, reader.read(kMostDocumentBytes - document_bytes_));
  } else if (entry.size <= kMostTextBytes) {
    keep_spare(name, reader.read(kMostTextBytes).value_or(""));
  } else {
    gathered_.others.push_back(name);
  }
}

void Gatherer::keep(const std::string& name, std::string bytes) {
  if (role_of(name) == Role::text && !looks_like_code(bytes)) {
    return keep_spare(name, std::move(bytes));
  }
  source_bytes_ += bytes.size();
  if (source_bytes_ > limits_.source_bytes) throw Refusal(past_source_limit(name, limits_));
  gathered_.files.push_back({name, std::move(bytes)});
}

/// Documents are only a last resort, so too many of them refuse nobody.
void Gatherer::keep_document(const std::string& name, std::optional<std::string> bytes) {
  gathered_.others.push_back(name);
  if (!bytes && is_paper(name)) gathered_.oversized.push_back(name);
  if (!bytes || !(is_paper(name) || shows_code(*bytes))) return;
  document_bytes_ += bytes->size();
  gathered_.documents.push_back({name, std::move(*bytes)});
}

void Gatherer::keep_spare(const std::string& name, std::string bytes) {
  gathered_.others.push_back(name);
  if (spare_bytes_ > limits_.source_bytes) return;
  spare_bytes_ += bytes.size();
  gathered_.spares.push_back({.name = name, .bytes = std::move(bytes)});
}

void Gatherer::count_entry() {
  if (++entries_ <= limits_.entries) return;
  throw Refusal(fmt::format("the submission is past the limit of {} files and folders",
                            with_commas(limits_.entries)));
}

void Gatherer::count_unpacked(uint64_t bytes, const std::string& name) {
  if (bytes > limits_.unpacked_bytes - unpacked_bytes_) {
    throw Refusal(past_unpacked_limit(name, limits_));
  }
  unpacked_bytes_ += bytes;
}

}  // namespace warpgrade::intake
