#pragma once

// Folders of build products, named by a hash of all that went into them.
//
// A folder is made under a draft name and renamed when complete, so a killed run leaves nothing
// that looks finished. Whoever uses or makes a folder holds a shared flock on it, which ends with
// their process, and only a folder that can be locked exclusively is ever removed.

#include <cstdint>
#include <memory>
#include <string>

#include "base/files.h"

namespace warpgrade::compile {

/// A folder of the cache that cannot be removed while this object lives.
class CacheFolder {
 public:
  /// Null if there is no such folder.
  static std::shared_ptr<CacheFolder> hold(const fs::path& path);

  ~CacheFolder();
  CacheFolder(const CacheFolder&) = delete;
  CacheFolder& operator=(const CacheFolder&) = delete;

  const fs::path& path() const { return path_; }

 private:
  friend class BuildCache;
  CacheFolder(fs::path path, int descriptor) : path_(std::move(path)), descriptor_(descriptor) {}

  fs::path path_;
  int descriptor_;
  bool is_draft_ = false;
};

using CacheEntry = std::shared_ptr<CacheFolder>;

class BuildCache {
 public:
  /// In cache_dir(), holding up to $WARPGRADE_CACHE_MB, or 2,048 MiB.
  static BuildCache standard();
  BuildCache(fs::path root, uint64_t max_bytes) : root_(std::move(root)), max_bytes_(max_bytes) {}

  /// Null if the entry is missing, or no longer holds the files that it was published with.
  CacheEntry find(const std::string& key) const;

  /// An empty folder, which is removed with the object unless it is published.
  CacheEntry draft() const;

  /// Makes a draft the entry for `key`, in place of any that nobody is using. Either way the draft
  /// stays usable, at its path() from then on.
  void publish(CacheFolder& draft, const std::string& key) const;

  /// For work that is too costly to do twice at once.
  using Lock = std::unique_ptr<FileLock>;
  Lock lock(const std::string& key) const;

  /// Removes what killed runs left, then the least recently used entries beyond the limit.
  void trim() const;

 private:
  void trim_if_due() const;

  fs::path root_;
  uint64_t max_bytes_;
};

}  // namespace warpgrade::compile
