#include "vgpu/device/engine/memory_image.h"

#include <algorithm>
#include <cstring>

namespace warpgrade::vgpu {
namespace {

bool is_all_alike(std::span<const uint8_t> values) {
  return std::memcmp(values.data(), values.data() + 1, values.size() - 1) == 0;
}

}  // namespace

Buffer* Stretch::buffer_in(const Memory& memory) const {
  const auto entry = memory.buffers().find(address);
  if (entry == memory.buffers().end()) return nullptr;
  Buffer& buffer = *entry->second;
  return !buffer.freed() && buffer.size == buffer_size && buffer.kind == kind ? &buffer : nullptr;
}

std::vector<Stretch> stretches_of(const std::vector<BufferUse>& uses) {
  std::vector<Stretch> stretches;
  stretches.reserve(uses.size());
  for (const auto& [buffer, read, written, updated] : uses) {
    const uint64_t end = std::min(std::max({read.end, written.end, updated.end}), buffer->size);
    stretches.push_back({buffer->address, buffer->size, buffer->kind,
                         std::min({read.begin, written.begin, updated.begin, end}), end});
  }
  return stretches;
}

uint64_t size_of(const std::vector<Stretch>& stretches) {
  uint64_t size = 0;
  for (const Stretch& stretch : stretches) size += stretch.end - stretch.begin;
  return size;
}

std::span<uint8_t> MemoryImage::Layer::place_in(const Memory& memory) const {
  const Buffer& buffer = *stretch.buffer_in(memory);
  uint8_t* first = is_state ? buffer.state : reinterpret_cast<uint8_t*>(buffer.bytes);
  return {first + stretch.begin, first + stretch.end};
}

bool MemoryImage::Layer::is_in(const Memory& memory) const {
  const std::span<const uint8_t> place = place_in(memory);
  return std::memcmp(place.data(), values.data(), values.size()) == 0 &&
         (values.size() > 1 || is_all_alike(place));
}

MemoryImage::MemoryImage(const Memory& memory, const std::vector<Stretch>& stretches) {
  for (const Stretch& stretch : stretches) {
    if (stretch.begin == stretch.end) continue;
    for (const bool is_state : {false, true}) add(memory, stretch, is_state);
  }
}

void MemoryImage::add(const Memory& memory, const Stretch& stretch, bool is_state) {
  Layer& layer = layers_.emplace_back(Layer{stretch, is_state});
  const std::span<const uint8_t> place = layer.place_in(memory);
  layer.values.assign(place.begin(), is_all_alike(place) ? place.begin() + 1 : place.end());
}

bool MemoryImage::is_in(const Memory& memory) const {
  return std::ranges::all_of(layers_, [&](const Layer& layer) { return layer.is_in(memory); });
}

MemoryImage MemoryImage::changes_in(const Memory& memory) const {
  MemoryImage changes;
  for (const Layer& layer : layers_) {
    if (!layer.is_in(memory)) changes.add(memory, layer.stretch, layer.is_state);
  }
  return changes;
}

void MemoryImage::put_into(Memory& memory) const {
  for (const Layer& layer : layers_) {
    const std::span<uint8_t> place = layer.place_in(memory);
    if (layer.values.size() == 1) {
      std::memset(place.data(), layer.values[0], place.size());
    } else {
      std::memcpy(place.data(), layer.values.data(), place.size());
    }
  }
}

bool MemoryImage::has_bytes_of_host() const {
  return std::ranges::any_of(layers_, [](const Layer& layer) {
    return !layer.is_state &&
           (layer.stretch.kind == BufferKind::managed || layer.stretch.kind == BufferKind::pinned);
  });
}

uint64_t MemoryImage::bytes_kept() const {
  uint64_t bytes = 0;
  for (const Layer& layer : layers_) bytes += layer.values.size();
  return bytes;
}

}  // namespace warpgrade::vgpu
