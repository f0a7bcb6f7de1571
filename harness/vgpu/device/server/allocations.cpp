#include "vgpu/device/server/allocations.h"

#include <cstring>

#include "vgpu/device/server/exchange.h"
#include "vgpu/protocol/properties.h"
#include "vgpu/protocol/refusal.h"

namespace warpgrade::vgpu::server {

static_assert(kDeviceAddresses == Range{kDeviceRangeBegin, kDeviceRangeEnd});

std::vector<Range> runs_in_state(const Buffer& buffer, Range range, uint8_t mask, uint8_t value,
                                 size_t most) {
  // States come in long runs, so they are passed over a word at a time.
  const auto end_of_run = [&](uint64_t at) {
    const uint8_t* first = state_at(buffer, at);
    const uint8_t* const last = state_at(buffer, range.end);
    const bool inside = (*first & mask) == value;
    const uint8_t* next = first + 1;
    while (next != last && ((*next & mask) == value) == inside) {
      const bool repeats = last - next >= 8 && std::memcmp(next, next - 1, 8) == 0;
      next += repeats ? 8 : 1;
    }
    return at + (next - first);
  };
  std::vector<Range> runs;
  for (uint64_t at = range.begin, end = 0; at < range.end && runs.size() < most; at = end) {
    end = end_of_run(at);
    if ((*state_at(buffer, at) & mask) == value) runs.push_back({at, end});
  }
  return runs;
}

void require_live_range(const Buffer& buffer, Range range, const std::string& role, bool written) {
  if (!buffer.freed() && buffer.holds(range.begin, range.size())) return;
  Finding finding{.buffer = buffer.describe()};
  if (buffer.freed()) {
    finding.kind = Kind::use_after_free;
    finding.message = "the " + role + " has been freed";
    finding.hint = "Move the cudaFree after the buffer's last use.";
    finding.related = {{buffer.freed_at, "freed here"}};
  } else {
    const auto offset = static_cast<int64_t>(range.begin - buffer.address);
    finding.kind = Kind::out_of_bounds;
    finding.message = std::string(written ? "it writes " : "it reads ") + bytes_text(range.size()) +
                      " at offset " + std::to_string(offset) + " of a buffer that has only " +
                      bytes_text(buffer.size);
    finding.hint =
        "Compare this size with the allocation's. Both are in bytes: the number of elements times "
        "sizeof one.";
  }
  throw Refusal{cudaErrorInvalidValue, std::move(finding)};
}

Allocations::Allocations(Memory& memory, SharedPages& pages) : memory_(memory), pages_(pages) {
  memory.is_hosts_own = [&pages](uint64_t address, const Buffer& nearest) {
    // The sanitizer keeps at least this much clear around each of the host's objects.
    constexpr uint64_t kGap = 16;
    const Range near{nearest.address - kGap, nearest.address + nearest.size + kGap};
    return !pages.holds_only_buffers(address) && !near.holds(address);
  };
}

Buffer* Allocations::any_at(uint64_t address) const {
  const auto after = memory_.buffers().upper_bound(address);
  if (after == memory_.buffers().begin()) return nullptr;
  Buffer* buffer = std::prev(after)->second.get();
  return buffer->holds(address, 1) ? buffer : nullptr;
}

Buffer* Allocations::live_at(uint64_t address) const {
  Buffer* buffer = any_at(address);
  return buffer != nullptr && !buffer->freed() ? buffer : nullptr;
}

const HostAllocation* Allocations::on_host(uint64_t address) const {
  const auto found = on_host_.find(address);
  return found == on_host_.end() ? nullptr : &found->second;
}

std::vector<Buffer*> Allocations::live() const {
  std::vector<Buffer*> buffers;
  for (const auto& [address, buffer] : memory_.buffers()) {
    const bool allocated = buffer->kind == BufferKind::device || buffer->kind == BufferKind::heap ||
                           on_host_.contains(address);
    if (allocated && !buffer->freed()) buffers.push_back(buffer.get());
  }
  return buffers;
}

Buffer* Allocations::open(BufferKind kind, Range range, const Place& place) {
  std::byte* bytes = pages_.view_of(range);
  expect(bytes != nullptr && range.size() <= UINT32_MAX, "it names memory that is not shared");
  const auto next = memory_.buffers().lower_bound(range.begin);
  if (any_at(range.begin) != nullptr ||
      (next != memory_.buffers().end() && next->first < range.end)) {
    return nullptr;
  }
  return memory_.adopt(kind, range.begin, bytes, range.size(), place);
}

void Allocations::note_device(const Buffer& buffer, uint32_t device) {
  devices_[buffer.address] = device;
  allocated_on_[device] += buffer.size;
}

std::optional<uint32_t> Allocations::device_of(const Buffer& buffer) const {
  const auto found = devices_.find(buffer.address);
  return found == devices_.end() ? std::nullopt : std::optional(found->second);
}

void Allocations::note_on_host(const Buffer& buffer, HostAllocation allocation) {
  on_host_[buffer.address] = allocation;
}

void Allocations::release(Buffer& buffer, const Place& place) {
  if (const auto filled = filled_.extract(buffer.address)) all_filled_ -= filled.mapped();
  if (const auto device = devices_.extract(buffer.address))
    allocated_on_[device.mapped()] -= buffer.size;
  const auto host = on_host_.extract(buffer.address);
  if (!host || !host.mapped().owned()) return memory_.release(buffer, place);
  pages_.discard(range_of(buffer));
  freed_on_host_ += buffer.size;
  buffer.mark_freed(place);
}

uint64_t Allocations::fill(const Buffer& buffer, uint64_t bytes) {
  if (buffer.kind == BufferKind::heap) return all_filled_;  // it has a limit of its own
  uint64_t& filled = filled_[buffer.address];
  const uint64_t more = std::min(bytes, buffer.size - filled);
  filled += more;
  return all_filled_ += more;
}

uint64_t Allocations::free_bytes(uint32_t device) const {
  uint64_t used = bytes_in_use();
  for (const auto& [other, bytes] : allocated_on_) used -= other == device ? 0 : bytes;
  const uint64_t total = device_properties().totalGlobalMem;
  return total - std::min(total, used);
}

}  // namespace warpgrade::vgpu::server
