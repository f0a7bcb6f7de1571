#include "store/folder_cache.h"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cstring>
#include <fstream>
#include <set>
#include <vector>

#include "base/error.h"
#include "base/hash.h"
#include "base/installation.h"
#include "store/sealed.h"

namespace warpgrade::store {
namespace {

using namespace std::chrono_literals;

constexpr const char* kContentsFile = ".contents";

/// Covers each file's name, bytes and right to run. A dataset can be larger than our memory.
std::string digest_of_folder(const fs::path& folder, const std::string& key) {
  const std::set<fs::directory_entry> entries(fs::recursive_directory_iterator(folder), {});
  Hasher hasher;
  hasher.add(key);
  std::string chunk(1 << 18, '\0');
  for (const fs::directory_entry& entry : entries) {
    const fs::path name = entry.path().lexically_relative(folder);
    if (name == kContentsFile) continue;
    hasher.add(name.string());
    if (!entry.is_regular_file()) continue;
    hasher.add((entry.status().permissions() & fs::perms::owner_exec) != fs::perms::none ? "x"
                                                                                         : "");
    std::ifstream file(entry.path(), std::ios::binary);
    while (file.read(chunk.data(), std::ssize(chunk)) || file.gcount() > 0) {
      // Damage is accidental, so a hash that is several times quicker than SHA-256 will do.
      const std::string_view bytes(chunk.data(), file.gcount());
      hasher.add(std::to_string(std::hash<std::string_view>()(bytes)));
    }
  }
  return hasher.hex();
}

/// Changes whenever a file of the folder is written or replaced, even by an equal one.
std::string history_of(const fs::path& folder) {
  std::string history;
  std::error_code error;
  for (fs::recursive_directory_iterator file(folder, error), end; file != end;
       file.increment(error)) {
    struct stat status{};
    ::lstat(file->path().c_str(), &status);
    history +=
        fmt::format("{} {}.{} ", status.st_ino, status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
  }
  return history;
}

bool is_whole(const fs::path& entry, const std::string& key) try {
  return read_sealed(entry / kContentsFile) == digest_of_folder(entry, key);
} catch (const fs::filesystem_error&) {
  return false;
}

void note_use(const fs::path& entry) {
  std::error_code ignored;
  fs::last_write_time(entry, fs::file_time_type::clock::now(), ignored);
}

uint64_t bytes_in(const fs::path& folder) {
  constexpr uint64_t kBlockBytes = 4096;
  uint64_t bytes = kBlockBytes;
  std::error_code error;
  for (fs::recursive_directory_iterator file(folder, error), end; file != end;
       file.increment(error)) {
    const uint64_t size = file->file_size(error);
    bytes += error ? kBlockBytes : std::max(size, kBlockBytes);
  }
  return bytes;
}

fs::file_time_type::duration age_of(const fs::path& path) {
  std::error_code error;
  const fs::file_time_type time = fs::last_write_time(path, error);
  return error ? fs::file_time_type::duration::max() : fs::file_time_type::clock::now() - time;
}

}  // namespace

FolderCache FolderCache::named(std::string_view name, int share) {
  uint32_t mebibytes = 2048;
  if (const char* text = std::getenv("WARPGRADE_CACHE_MB"); text != nullptr && *text != '\0') {
    const auto [end, error] = std::from_chars(text, text + std::strlen(text), mebibytes);
    if (error != std::errc() || *end != '\0') {
      throw UsageError(fmt::format("WARPGRADE_CACHE_MB: '{}' is not a number of MiB", text));
    }
  }
  return {cache_dir(name), (uint64_t{mebibytes} << 20) * share};
}

Folder FolderCache::find(const std::string& key) const {
  const fs::path entry = root_ / key;
  const std::optional<std::string> digest = read_sealed(entry / kContentsFile);
  if (!digest) return nullptr;
  Folder copy = draft();
  try {
    fs::copy(entry, copy->path(), fs::copy_options::recursive | fs::copy_options::skip_symlinks);
    fs::remove(copy->path() / kContentsFile);
    if (digest_of_folder(copy->path(), key) != digest) return nullptr;
  } catch (const fs::filesystem_error&) {
    return nullptr;
  }
  note_use(entry);
  return copy;
}

bool FolderCache::lend(const std::string& key,
                       const std::function<void(const fs::path&)>& use) const {
  const fs::path entry = root_ / key;
  const std::string history = history_of(entry);
  if (history.empty()) return false;
  const auto was_whole = [&] { return is_whole(entry, key) && history_of(entry) == history; };
  note_use(entry);
  try {
    use(entry);
  } catch (const std::runtime_error&) {
    if (was_whole()) throw;
    return false;
  }
  return was_whole();
}

void FolderCache::publish(const TempDir& draft, const std::string& key) const {
  try {
    make_private_folder(root_);
    const TempDir copy(root_);
    fs::copy(draft.path(), copy.path(), fs::copy_options::recursive);
    write_sealed(copy.path() / kContentsFile, digest_of_folder(draft.path(), key));
    fs::remove_all(root_ / key);
    fs::rename(copy.path(), root_ / key);
    // A trim reads every entry, so one for each would make a class's cost grow with its square.
    if (std::chrono::abs(age_of(root_ / ".trimmed")) < 30s) return;
    write_file(root_ / ".trimmed", "");
    trim();
  } catch (const std::runtime_error&) {
    return;
  }
}

FolderCache::Lock FolderCache::lock(const std::string& key) const {
  try {
    make_private_folder(root_);
    // Keys share a few lock files, so that these need no cleaning up.
    return std::make_unique<FileLock>(root_ / ".locks" / key.substr(0, 2));
  } catch (const GraderFailure&) {
    return nullptr;
  }
}

void FolderCache::trim() const {
  std::vector<std::tuple<fs::file_time_type::duration, uint64_t, fs::path>> entries;
  std::error_code error;
  for (fs::directory_iterator entry(root_, error), end; entry != end; entry.increment(error)) {
    if (entry->path().filename().string().starts_with('.')) continue;
    if (fs::exists(entry->path() / kContentsFile, error)) {
      entries.emplace_back(age_of(*entry), bytes_in(*entry), *entry);
    } else if (age_of(*entry) > 1min) {
      fs::remove_all(*entry, error);
    }
  }
  std::ranges::sort(entries);
  uint64_t total = 0;
  for (const auto& [age, bytes, path] : entries) {
    total += bytes;
    if (total > max_bytes_) fs::remove_all(path, error);
  }
}

}  // namespace warpgrade::store
