#include "vgpu/client/host_paths.h"

#include <string>

#include "channel/returned.h"
#include "channel/writer.h"

namespace warpgrade::vgpu::host {
namespace {

std::span<const bool> edge_flags;

}  // namespace

void watch_host_paths(std::span<const bool> flags) { edge_flags = flags; }

void send_host_paths() {
  if (edge_flags.empty()) return;
  channel::NamedRecord taken{channel::kHostPaths};
  for (size_t edge = 0; edge < edge_flags.size(); ++edge) {
    if (edge_flags[edge]) taken.fields[std::to_string(edge)];
  }
  channel::send(taken);
}

}  // namespace warpgrade::vgpu::host
