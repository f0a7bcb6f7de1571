#include "compile/cccl.h"

#include <fmt/core.h>

#include <algorithm>

#include "compile/staged_build.h"
#include "source/libraries.h"

namespace warpgrade::compile {
namespace {

bool any_in_folder(const std::set<std::string>& headers, std::string_view folder) {
  return std::ranges::any_of(headers, [&](const std::string& header) {
    return header.starts_with(folder) && source::is_known_header(header);
  });
}

}  // namespace

bool uses_cccl(const Sources& sources) {
  return sources.mentions("thrust") || sources.mentions("cub") ||
         any_in_folder(sources.headers(), "cuda/");
}

Arguments cccl_flags(const Sources& sources) {
  if (!sources.mentions("thrust") && !sources.mentions("cub")) return {};
  const auto includes = [&](std::string_view start) {
    return std::ranges::any_of(
        sources.headers(), [&](const std::string& header) { return header.starts_with(start); });
  };
  Arguments flags;
  // libwb includes Thrust for its users when a course defines WB_USE_CUDA.
  if (sources.mentions("thrust") && !includes("thrust/") && !includes("cub/")) {
    for (const char* name : {"host_vector", "device_vector", "copy", "generate", "sort"}) {
      flags += {"-include", fmt::format("thrust/{}.h", name)};
    }
  }
  const bool may_use_old_names = std::ranges::any_of(
      std::array{"unary_function", "binary_function", "identity", "Sum", "Max", "Min", "Equality"},
      [&](const char* name) { return sources.mentions(name); });
  if (may_use_old_names && (!flags.empty() || includes("thrust/") || includes("cub/")))
    flags += {"-include", header_folder("compat/gpu") / "removed_from_cccl.h"};
  return flags;
}

Arguments cccl_headers_to_precompile(const Sources& sources, const Unit& unit) {
  Arguments headers;
  if (sources.mentions("thrust") && any_in_folder(unit.leading_headers, "thrust/"))
    headers += {"thrust/device_vector.h", "thrust/host_vector.h"};
  if (sources.mentions("cub") && any_in_folder(unit.leading_headers, "cub/"))
    headers += {"cub/cub.cuh"};
  if (headers.empty() && any_in_folder(unit.leading_headers, "cuda/"))
    headers += {"cuda/atomic", "cuda/barrier", "cuda/pipeline"};
  return headers;
}

}  // namespace warpgrade::compile
