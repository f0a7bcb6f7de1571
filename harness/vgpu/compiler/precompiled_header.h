#pragma once

// Parsing headers would be most of each of clang's passes, so they come precompiled.

#include <functional>

#include "compile/cache.h"
#include "compile/tools.h"

namespace warpgrade::vgpu {

class PrecompiledHeader {
 public:
  /// `command` is clang with every flag that the headers may heed.
  PrecompiledHeader(const compile::BuildCache& cache, compile::Arguments command,
                    compile::Arguments headers);

  /// Calls `step` with the file. If that turns out to be damaged or stale, calls it again with
  /// another, so only the last call counts.
  void use(const std::function<void(const fs::path& file)>& step) const;

 private:
  compile::CacheEntry find_or_make() const;
  compile::CacheEntry make() const;

  const compile::BuildCache& cache_;
  compile::Arguments command_;
  compile::Arguments headers_;
  std::string text_;
  std::string key_;
};

}  // namespace warpgrade::vgpu
