#include "compile/cache.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cstring>
#include <set>
#include <vector>

#include "base/error.h"
#include "base/installation.h"

namespace warpgrade::compile {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view kDraftPrefix = "draft-";
constexpr const char* kContentsFile = ".contents";

/// Returns a descriptor, or -1 if the folder is gone or `operation` would have to wait.
int lock_folder(const fs::path& path, int operation) {
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0) return -1;
  int status = 0;
  while ((status = ::flock(descriptor, operation)) != 0 && errno == EINTR) {
  }
  // Where a file system has no such locks, entries go unprotected, and are never removed.
  const bool locked = status == 0 || (operation == LOCK_SH && errno != EWOULDBLOCK);
  struct stat opened = {};
  struct stat named = {};
  if (locked && ::fstat(descriptor, &opened) == 0 && ::stat(path.c_str(), &named) == 0 &&
      opened.st_ino == named.st_ino) {
    return descriptor;
  }
  ::close(descriptor);
  return -1;
}

void unlock_folder(int descriptor) {
  ::flock(descriptor, LOCK_UN);  // a child forked meanwhile shares the descriptor
  ::close(descriptor);
}

bool remove_if_unused(const fs::path& folder) {
  const int descriptor = lock_folder(folder, LOCK_EX | LOCK_NB);
  if (descriptor < 0) return false;
  std::error_code error;
  fs::remove_all(folder, error);
  unlock_folder(descriptor);
  return !error;
}

struct Inventory {
  std::string listing;  ///< each file's name and size
  uint64_t bytes = 0;
};

Inventory inventory_of(const fs::path& folder) {
  constexpr uint64_t kBlockBytes = 4096;
  Inventory inventory{.bytes = kBlockBytes};
  std::set<std::string> lines;
  std::error_code error;
  for (fs::directory_iterator file(folder, error), end; file != end; file.increment(error)) {
    const uint64_t size = file->file_size(error);
    if (error) continue;
    inventory.bytes += std::max(size, kBlockBytes);
    const std::string name = file->path().filename();
    if (name != kContentsFile) lines.insert(fmt::format("{} {}\n", name, size));
  }
  for (const std::string& line : lines) inventory.listing += line;
  return inventory;
}

fs::file_time_type::duration age_of(const fs::path& path) {
  std::error_code error;
  const fs::file_time_type time = fs::last_write_time(path, error);
  return error ? fs::file_time_type::duration::max() : fs::file_time_type::clock::now() - time;
}

}  // namespace

CacheEntry CacheFolder::hold(const fs::path& path) {
  const int descriptor = lock_folder(path, LOCK_SH);
  return descriptor < 0 ? nullptr : CacheEntry(new CacheFolder(path, descriptor));
}

CacheFolder::~CacheFolder() {
  std::error_code ignored;
  if (is_draft_) fs::remove_all(path_, ignored);
  unlock_folder(descriptor_);
}

BuildCache BuildCache::standard() {
  uint32_t mebibytes = 2048;
  if (const char* text = std::getenv("WARPGRADE_CACHE_MB"); text != nullptr && *text != '\0') {
    const auto [end, error] = std::from_chars(text, text + std::strlen(text), mebibytes);
    if (error != std::errc() || *end != '\0') {
      throw UsageError(fmt::format("WARPGRADE_CACHE_MB: '{}' is not a number of MiB", text));
    }
  }
  return {cache_dir() / "builds", uint64_t{mebibytes} << 20};
}

CacheEntry BuildCache::find(const std::string& key) const {
  CacheEntry entry = CacheFolder::hold(root_ / key);
  std::error_code ignored;
  if (!entry || !fs::exists(entry->path() / kContentsFile, ignored) ||
      read_file(entry->path() / kContentsFile) != inventory_of(entry->path()).listing) {
    return nullptr;
  }
  ::futimens(entry->descriptor_, nullptr);  // the folder's time is that of its last use
  return entry;
}

CacheEntry BuildCache::draft() const {
  std::error_code ignored;
  fs::create_directories(root_, ignored);
  std::string path = (root_ / kDraftPrefix).string() + "XXXXXX";
  CacheEntry draft = ::mkdtemp(path.data()) != nullptr ? CacheFolder::hold(path) : nullptr;
  if (!draft) {
    throw GraderFailure(
        fmt::format("cannot create a folder in {}: {}", root_.string(), std::strerror(errno)));
  }
  draft->is_draft_ = true;
  return draft;
}

void BuildCache::publish(CacheFolder& draft, const std::string& key) const {
  write_file(draft.path() / kContentsFile, inventory_of(draft.path()).listing);
  remove_if_unused(root_ / key);
  if (::rename(draft.path().c_str(), (root_ / key).c_str()) == 0) {
    draft.path_ = root_ / key;
    draft.is_draft_ = false;
  }
  trim_if_due();
}

BuildCache::Lock BuildCache::lock(const std::string& key) const {
  // Keys share a few lock files, so that these need no cleaning up.
  return std::make_unique<FileLock>(root_ / ".locks" / key.substr(0, 2));
}

// A trim reads every entry, so one for each build would make a class's cost grow with its square.
void BuildCache::trim_if_due() const {
  const fs::path stamp = root_ / ".trimmed";
  if (std::chrono::abs(age_of(stamp)) < 30s) return;
  write_file(stamp, "");
  trim();
}

void BuildCache::trim() const {
  std::vector<std::tuple<fs::file_time_type::duration, uint64_t, fs::path>> entries;
  std::error_code error;
  for (fs::directory_iterator entry(root_, error), end; entry != end; entry.increment(error)) {
    const std::string name = entry->path().filename();
    if (name.starts_with(kDraftPrefix)) {
      // A new draft is not locked for a moment.
      if (age_of(*entry) > 1min) remove_if_unused(*entry);
    } else if (!name.starts_with('.')) {
      entries.emplace_back(age_of(*entry), inventory_of(*entry).bytes, *entry);
    }
  }
  std::ranges::sort(entries);
  uint64_t total = 0;
  for (const auto& [age, bytes, path] : entries) {
    total += bytes;
    if (total > max_bytes_) remove_if_unused(path);
  }
}

}  // namespace warpgrade::compile
