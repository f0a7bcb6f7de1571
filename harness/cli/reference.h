#pragma once

#include <array>
#include <map>
#include <string>
#include <string_view>

namespace warpgrade::cli {

inline constexpr auto kVariables = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"WARPGRADE_CACHE",
     "The folder for builds and datasets, by default ~/.cache/warpgrade. It is safe to delete"},
    {"WARPGRADE_CACHE_MB",
     "How large the cache of builds may grow, 2048 by default; datasets get 8 times that"},
    {"WARPGRADE_SECRET_SEED", "The file that --secret-seed would name"},
    {"WARPGRADE_SANDBOX", "The sandboxes to try, from bubblewrap, landlock, user and none"},
    {"WARPGRADE_CLANG", "The clang to use, or none; by default 19 down to 16, then any later one"},
    {"WARPGRADE_CXX",
     "The g++ to use, or none; by default the first that works beside clang or nvcc"},
    {"WARPGRADE_NVCC",
     "The nvcc to use, or none; by default from PATH, CUDA_HOME or /usr/local/cuda"},
    {"WARPGRADE_COMPUTE_SANITIZER, WARPGRADE_OCLGRIND", "Those programs, or none"},
    {"WARPGRADE_CUPTI", "libcupti.so, if it is not in the CUDA Toolkit"},
    {"WARPGRADE_GPU_LOCKS", "The folder for GPU locks, where jobs share cards but not /tmp"},
    {"NO_COLOR", "Turns colour off"},
});

/// Each gives a table in Markdown.
const std::map<std::string, std::string (*)()>& reference_tables();

}  // namespace warpgrade::cli
