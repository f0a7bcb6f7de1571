#pragma once

#include "store/folder_cache.h"

namespace warpgrade::compile {

/// Programs and precompiled headers.
using BuildCache = store::FolderCache;
using CacheEntry = store::Folder;

}  // namespace warpgrade::compile
