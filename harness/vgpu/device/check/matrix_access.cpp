#include "vgpu/device/check/matrix_access.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace warpgrade::vgpu {
namespace {

/// Each row or column of a tile starts at a multiple of the first, and the tile at one of the
/// second.
constexpr uint32_t kTileLineAlignment = 16;
constexpr uint32_t kTileAlignment = 32;

/// One lane's arguments. See decode_matrix.
struct TileArguments {
  uint64_t address;
  uint32_t stride;
  uint32_t element_bytes;
  uint32_t line_elements;
  uint32_t layout;

  bool operator==(const TileArguments&) const = default;
};

struct TileBreach {
  Kind kind;
  std::string message;
  const char* hint;
  Severity severity = Severity::error;
};

TileArguments tile_arguments(const Context& context, const Instruction& check, int lane) {
  Row* rows = context.frame->rows.data();
  const auto word = [&](int index) { return words(rows, check.sources[index])[lane]; };
  return {wides(rows, check.sources[0])[lane], word(1), word(2), word(3), word(4)};
}

std::optional<TileBreach> breach_by_warp(const Context& context, const Instruction& check,
                                         Mask lanes) {
  if (lanes != kAllLanes) {
    return TileBreach{
        Kind::divergent_barrier,
        fmt::format("only {} of the warp's 32 lanes load or store this fragment",
                    std::popcount(lanes)),
        "Launch whole warps, and let any condition around a WMMA call depend only on the warp."};
  }
  const TileArguments first = tile_arguments(context, check, 0);
  for (int lane = 1; lane < kWarpSize; ++lane) {
    const TileArguments own = tile_arguments(context, check, lane);
    if (own == first) continue;
    return TileBreach{
        Kind::undefined_value,
        fmt::format("lanes 0 and {} give this fragment different {}, so its elements are undefined",
                    lane,
                    own.address != first.address ? "addresses"
                    : own.stride != first.stride ? "leading dimensions"
                                                 : "layouts"),
        "A warp moves one tile together. Work out the tile from the warp's number, such as "
        "threadIdx.x / warpSize, and not from the thread's."};
  }
  return std::nullopt;
}

std::optional<TileBreach> breach_by_arguments(const TileArguments& tile) {
  if (space_of(tile.address) == Space::local) {
    return TileBreach{Kind::undefined_value,
                      "this fragment's tile is a local array, of which each thread has its own",
                      "Keep the tile in shared or global memory."};
  }
  if (tile.stride * tile.element_bytes % kTileLineAlignment != 0) {
    return TileBreach{
        Kind::misaligned,
        fmt::format("this fragment's leading dimension is {}, and WMMA needs a multiple of {} "
                    "elements, which is {} bytes",
                    tile.stride, kTileLineAlignment / tile.element_bytes, kTileLineAlignment),
        "Pad the matrix's rows or columns to such a multiple."};
  }
  // Tiles that are narrower than the guide's alignment could not lie side by side if they kept it.
  const uint32_t alignment = std::min(tile.line_elements * tile.element_bytes, kTileAlignment);
  if (alignment == 0 || tile.address % alignment == 0) return std::nullopt;
  return TileBreach{
      Kind::misaligned,
      fmt::format(
          "this fragment's tile starts {} bytes past a multiple of {}, where WMMA needs one",
          tile.address % alignment, alignment),
      "Start each tile a whole number of tiles into its matrix, or copy it to shared memory first.",
      tile.address % kTileLineAlignment == 0 ? Severity::warning : Severity::error};
}

}  // namespace

void check_matrix_access(Reporter& reporter, const Context& context, const Instruction& check,
                         Mask lanes) {
  std::optional<TileBreach> breach = breach_by_warp(context, check, lanes);
  if (!breach) breach = breach_by_arguments(tile_arguments(context, check, 0));
  if (!breach) return;
  reporter.report(breach->kind, breach->severity, check.site, 0, [&] {
    return finding_at(context, check.site, context.warp->thread(first_lane(lanes)),
                      std::move(breach->message), breach->hint);
  });
}

}  // namespace warpgrade::vgpu
