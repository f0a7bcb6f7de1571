#pragma once

// What a lab lets a program do with each of CUDA's libraries.

#include <array>
#include <string_view>

namespace warpgrade {

enum class LibraryUse {
  allow,
  check,  ///< it may be called, but the answer must not come from it
  forbid,
};

struct LibraryRow {
  std::string_view name;  ///< as lab.yaml has it
  std::string_view title;
  LibraryUse usual;
};

/// The last three serve a kernel that the student still has to write.
inline constexpr auto kLibraryRows = std::to_array<LibraryRow>({
    {"thrust", "Thrust", LibraryUse::check},
    {"cub", "CUB", LibraryUse::check},
    {"cublas", "cuBLAS", LibraryUse::check},
    {"cufft", "cuFFT", LibraryUse::check},
    {"cusparse", "cuSPARSE", LibraryUse::check},
    {"curand", "cuRAND", LibraryUse::allow},
    {"libcu++", "libcu++", LibraryUse::allow},
    {"wmma", "WMMA", LibraryUse::allow},
});

/// In the order of kLibraryRows. It starts by allowing all.
using LibraryPolicy = std::array<LibraryUse, kLibraryRows.size()>;

constexpr const LibraryRow* library_named(std::string_view name) {
  for (const LibraryRow& row : kLibraryRows) {
    if (row.name == name) return &row;
  }
  return nullptr;
}

}  // namespace warpgrade
