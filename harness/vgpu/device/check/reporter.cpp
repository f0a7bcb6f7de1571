#include "vgpu/device/check/reporter.h"

#include <fmt/core.h>

namespace warpgrade::vgpu {
namespace {

std::string coordinates(uint64_t linear, const Triple& shape) {
  const Triple index = unflatten(linear, shape);
  if (shape[2] > 1) return fmt::format("({}, {}, {})", index[0], index[1], index[2]);
  return shape[1] > 1 ? fmt::format("({}, {})", index[0], index[1]) : std::to_string(index[0]);
}

}  // namespace

Finding finding_at(const Context& context, SiteId site, uint32_t thread, std::string message,
                   std::string hint) {
  const Launch& launch = context.launch;
  return {.place = place_of(context, site),
          .message = std::move(message),
          .hint = std::move(hint),
          .thread = ThreadPosition{launch.kernel.name, context.block->index,
                                   unflatten(thread, launch.request.block)}};
}

WarpAccess start_drawing(const Context& context, SiteId site, Space space, uint32_t bytes) {
  const Action action = context.site(site).action;
  return {.space = space == Space::shared ? "shared" : "global",
          .action = action == Action::load    ? "read"
                    : action == Action::store ? "write"
                                              : "atomic",
          .bytes = bytes,
          .block = static_cast<uint32_t>(context.block->number),
          .line = place_of(context, site).line};
}

Place place_of(const Context& context, SiteId site) {
  const Place& place = context.site(site).place;
  return place.line != 0 ? place : context.launch.request.place;
}

BufferDescription describe(const Launch& launch, const Region& region) {
  if (region.buffer != nullptr) return region.buffer->describe();
  if (region.space == Space::local) return {"the thread's local variables", region.size};
  if (region.space == Space::parameter) return {"the kernel's parameters", region.size};
  const PlacedArray& array = launch.shared_arrays[region.array];
  return {array.id == kDynamicSharedId ? "dynamic shared memory"
                                       : fmt::format("shared array '{}'", array.name),
          array.size, array.declared_at};
}

std::string mention(const BufferDescription& buffer) {
  if (!buffer.name.ends_with("buffer") && !buffer.name.ends_with("block")) return buffer.name;
  const int line = buffer.allocated_at.line;
  return line == 0 ? "a " + buffer.name
                   : fmt::format("the {} allocated on line {}", buffer.name, line);
}

std::string name_thread(const Launch& launch, uint32_t thread) {
  return "thread " + coordinates(thread, launch.request.block);
}

std::string name_block(const Launch& launch, uint64_t block) {
  return "block " + coordinates(block, launch.request.grid);
}

std::string_view verb_for(Action action) {
  return action == Action::load    ? "reads"
         : action == Action::store ? "writes"
                                   : "atomically updates";
}

}  // namespace warpgrade::vgpu
