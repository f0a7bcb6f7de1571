#pragma once

// Folders that take time to make, each named by a hash of all that went into it.
//
// A folder is made in a temporary one and copied in. It is copied out and checked against its
// hashes before use, or else checked after it. So the cache can be damaged or deleted at any
// moment, and only time is lost.

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "base/files.h"

namespace warpgrade::store {

/// A private copy, which lasts while somebody holds it.
using Folder = std::shared_ptr<const TempDir>;

class FolderCache {
 public:
  /// A folder of cache_dir(), holding up to `share` times $WARPGRADE_CACHE_MB, or 2,048 MiB.
  static FolderCache named(std::string_view name, int share = 1);
  FolderCache(fs::path root, uint64_t max_bytes) : root_(std::move(root)), max_bytes_(max_bytes) {}

  /// Null if the entry is missing, or no longer holds just what it was published with.
  Folder find(const std::string& key) const;

  /// Lets `use` read an entry where it lies, which saves copying a large one. False if it is
  /// missing, or was not whole all along: what `use` made or threw then counts for nothing.
  bool lend(const std::string& key, const std::function<void(const fs::path&)>& use) const;

  /// An empty folder to make an entry in.
  static Folder draft() { return std::make_shared<const TempDir>(); }

  /// Copies a folder's files in. Never fails: the entry may just be missing later.
  void publish(const TempDir& draft, const std::string& key) const;

  /// For work that is too costly to do twice at once. Null if the cache cannot give one.
  using Lock = std::unique_ptr<FileLock>;
  Lock lock(const std::string& key) const;

  /// Removes what killed runs left, then the least recently used entries beyond the limit.
  void trim() const;

 private:
  fs::path root_;
  uint64_t max_bytes_;
};

}  // namespace warpgrade::store
