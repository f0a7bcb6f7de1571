#include "vgpu/client/transfer.h"

#include <algorithm>
#include <cstring>

#include "vgpu/client/executable.h"
#include "vgpu/client/host_faults.h"

namespace warpgrade::vgpu::host {
namespace {

/// A Layout that has been looked up.
struct Side {
  Layout layout;
  bool written = false;
  Range range;               ///< from the first byte to the last
  Buffer* buffer = nullptr;  ///< null for ordinary host memory
  uint64_t valid_end = 0;    ///< before range.end if the host's array is too short

  bool on_device() const { return buffer != nullptr && buffer->kind != BufferKind::pinned; }
  bool host_can_reach() const { return buffer == nullptr || is_on_host(*buffer); }
  std::string role() const { return written ? "destination" : "source"; }
  uint64_t row(uint64_t y, uint64_t z) const {
    return range.begin + y * layout.pitch + z * layout.slice_pitch;
  }
  uint64_t valid_from(uint64_t address, uint64_t width) const {
    return address >= valid_end ? 0 : std::min(width, valid_end - address);
  }
  uint8_t* state(uint64_t address) const { return buffer->state + (address - buffer->address); }
  void* bytes(uint64_t address) const {
    return buffer == nullptr ? reinterpret_cast<void*>(address)
                             : buffer->bytes + (address - buffer->address);
  }
};

bool is_empty(const cudaExtent& extent) {
  return extent.width == 0 || extent.height == 0 || extent.depth == 0;
}

uint64_t volume(const cudaExtent& extent) { return extent.width * extent.height * extent.depth; }

void check_device_range(const Side& side, uint64_t bytes) {
  const Buffer& buffer = *side.buffer;
  Finding finding{.buffer = buffer.describe()};
  if (buffer.freed()) {
    finding.kind = Kind::use_after_free;
    finding.message = "the " + side.role() + " has been freed";
    finding.hint = "Move the cudaFree after the buffer's last use.";
    finding.related = {{buffer.freed_at, "freed here"}};
  } else if (!buffer.holds(side.range.begin, side.range.size())) {
    const auto offset = static_cast<int64_t>(side.range.begin - buffer.address);
    finding.kind = Kind::out_of_bounds;
    finding.message = std::string(side.written ? "it writes " : "it reads ") + bytes_text(bytes) +
                      " at offset " + std::to_string(offset) + " of a buffer that has only " +
                      bytes_text(buffer.size);
    finding.hint =
        "Compare this size with the allocation's. Both are in bytes: the number of elements times "
        "sizeof one.";
  } else {
    return;
  }
  throw Refusal{cudaErrorInvalidValue, std::move(finding)};
}

Side look_up(Runtime& state, Layout layout, const cudaExtent& extent, bool written) {
  Side side{layout, written};
  if (layout.start == nullptr) {
    refuse(cudaErrorInvalidValue, "the " + side.role() + " is a null pointer",
           "Allocate it before this call, and check that the allocation succeeded.");
  }
  const uint64_t begin = address_of(layout.start);
  const auto end = static_cast<__uint128_t>(extent.depth - 1) * layout.slice_pitch +
                   static_cast<__uint128_t>(extent.height - 1) * layout.pitch + extent.width +
                   begin;
  side.range = {begin, end > UINT64_MAX ? UINT64_MAX : static_cast<uint64_t>(end)};
  side.valid_end = side.range.end;
  side.buffer =
      is_device_address(begin) ? state.device.memory().nearest(begin) : state.any_buffer_at(begin);
  require(side.buffer != nullptr || !is_device_address(begin), "a pointer is not valid");
  if (side.buffer != nullptr)
    check_device_range(side,
                       end - begin > UINT64_MAX ? UINT64_MAX : static_cast<uint64_t>(end - begin));
  state.fresh.touch(side.range);
  state.program.unwatch(begin);
  return side;
}

void require_on_device(Runtime& state, const Side& side, const std::string& because) {
  if (side.buffer != nullptr) return;
  if (state.program.names_variable(side.range.begin)) {
    refuse(cudaErrorInvalidValue,
           "the " + side.role() + " is a __device__ or __constant__ variable",
           "Host code cannot take such a variable's address. Use cudaMemcpyToSymbol, "
           "cudaMemcpyFromSymbol or cudaGetSymbolAddress.");
  }
  refuse(cudaErrorInvalidValue, "the " + side.role() + " is not device memory" + because,
         "The destination comes first, then the source, and the direction must match them. Pass "
         "the pointer from cudaMalloc itself, without &.");
}

void check_direction(Runtime& state, const Side& to, const Side& from, cudaMemcpyKind kind) {
  if (kind == cudaMemcpyDefault) return;
  static constexpr std::array kNames{"HostToHost", "HostToDevice", "DeviceToHost",
                                     "DeviceToDevice"};
  const std::string because = std::string(", but the direction is cudaMemcpy") + kNames[kind];
  if (kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice)
    require_on_device(state, to, because);
  if (kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice)
    require_on_device(state, from, because);
  const bool from_host = kind == cudaMemcpyHostToHost || kind == cudaMemcpyHostToDevice;
  const bool to_host = kind == cudaMemcpyHostToHost || kind == cudaMemcpyDeviceToHost;
  const Side* misnamed = from_host && !from.host_can_reach() ? &from
                         : to_host && !to.host_can_reach()   ? &to
                                                             : nullptr;
  if (misnamed == nullptr) return;
  // CUDA calls this undefined, but today's drivers go by the pointers, and the copy works.
  state.log.add(
      {.kind = Kind::api_error,
       .severity = Severity::warning,
       .place = student_place(),
       .message = "the " + misnamed->role() + " is device memory" + because,
       .hint = "Name the direction that matches the pointers, or use cudaMemcpyDefault."});
}

/// Real CUDA cannot see this fault and carries on, so the copy does too, as far as it safely can.
void check_host_range(Runtime& state, Side& side, const char* call, const Place& place) {
  if (side.buffer != nullptr) return;
  side.valid_end = side.range.begin + valid_host_bytes(side.range);
  if (side.valid_end == side.range.end) return;
  Finding finding = describe_bad_host_access(
      std::string(call) + (side.written ? " writes" : " reads"), side.range, side.valid_end);
  finding.place = place;
  state.log.add(std::move(finding));
}

void mark_from_host(const Side& to, uint64_t address, Range source, uint64_t width) {
  // Host writes to pinned and managed memory cannot be seen, so none of it is ever unset.
  const bool whole = source.size() == width && !to.host_can_reach();
  const uint64_t unset = whole ? unwritten_host_tail(source) : 0;
  std::memset(to.state(address), kByteSet | kByteFromHost, width - unset);
  std::memset(to.state(address) + width - unset, 0, unset);
}

/// Returns whether any byte changed.
bool copy_row(Runtime& state, const Side& to, uint64_t target, const Side& from, uint64_t source,
              uint64_t width, const Place& place) {
  const uint64_t count = std::min(to.valid_from(target, width), from.valid_from(source, width));
  const bool changes = std::memcmp(to.bytes(target), from.bytes(source), count) != 0;
  std::memmove(to.bytes(target), from.bytes(source), count);

  if (!from.host_can_reach() && !to.host_can_reach()) {
    std::memmove(to.state(target), from.state(source), width);
  } else if (to.buffer != nullptr) {
    mark_from_host(to, target, {source, source + count}, width);
  }
  if (from.on_device() && to.host_can_reach() && count > 0) {
    const Buffer& buffer = *from.buffer;
    state.returned.add({target, target + count}, buffer, source - buffer.address,
                       state.kernel_written.contains(buffer.address), place);
    if (!is_on_host(buffer))
      state.transfers.result_bytes_returned += count_kernel_written(from.state(source), count);
  }
  return changes;
}

void count_copy(Runtime& state, const Side& to, const Side& from, uint64_t bytes) {
  Transfers& transfers = state.transfers;
  if (to.on_device() && from.on_device()) {
    transfers.bytes_within_device += bytes;
    if (state.kernel_written.contains(from.buffer->address))
      state.kernel_written.insert(to.buffer->address);
  } else if (to.on_device()) {
    transfers.bytes_to_device += bytes;
    ++transfers.copies_to_device;
  } else if (from.on_device()) {
    transfers.bytes_to_host += bytes;
    ++transfers.copies_to_host;
  }
}

Touch touch_of(const Side& side, const cudaExtent& extent, bool changes) {
  return {.range = side.range,
          .mode = side.written ? Touch::write : Touch::read,
          .dense = side.range.size() == volume(extent),
          .changes = changes,
          .on_host = side.buffer != nullptr && is_on_host(*side.buffer)};
}

/// As CUDA's "API synchronization behavior" page has it.
bool copy_blocks_host(const TransferCall& call, const Side& to, const Side& from) {
  if (!call.stream) return to.host_can_reach() || from.host_can_reach();
  return to.buffer == nullptr || (!to.on_device() && !from.on_device());
}

}  // namespace

void copy_memory(Runtime& state, const TransferCall& call, Layout to_layout, Layout from_layout,
                 cudaMemcpyKind kind) {
  if (static_cast<unsigned>(kind) > cudaMemcpyDefault) {
    refuse(cudaErrorInvalidMemcpyDirection, "there is no such direction",
           "The last argument is a name such as cudaMemcpyHostToDevice.");
  }
  Stream& stream = state.stream(call.stream.value_or(nullptr));
  if (is_empty(call.extent)) return;
  Side to = look_up(state, to_layout, call.extent, true);
  Side from = look_up(state, from_layout, call.extent, false);
  check_direction(state, to, from, kind);
  const bool blocks = copy_blocks_host(call, to, from);
  if (blocks) state.wait_for(state.timeline.mark(stream));
  if (state.kernel_fault != cudaSuccess) return;

  const Place place = student_place();
  check_host_range(state, to, call.name, place);
  check_host_range(state, from, call.name, place);
  bool changes = false;
  for (uint64_t z = 0; z < call.extent.depth; ++z) {
    for (uint64_t y = 0; y < call.extent.height; ++y) {
      changes |= copy_row(state, to, to.row(y, z), from, from.row(y, z), call.extent.width, place);
    }
  }
  count_copy(state, to, from, volume(call.extent));

  // Ordinary host memory is finished with before the call returns.
  std::vector<Touch> touches;
  if (from.buffer != nullptr) touches.push_back(touch_of(from, call.extent, true));
  if (to.buffer != nullptr) touches.push_back(touch_of(to, call.extent, changes));
  state.timeline.add(stream, call.name, place, touches);
  if (blocks) state.wait_for(stream.clock);
}

void fill_memory(Runtime& state, const TransferCall& call, Layout layout, int value) {
  Stream& stream = state.stream(call.stream.value_or(nullptr));
  if (is_empty(call.extent)) return;
  const Side to = look_up(state, layout, call.extent, true);
  if (to.buffer == nullptr) {
    refuse(cudaErrorInvalidValue, "the pointer is not to device memory",
           "Pass the pointer from cudaMalloc itself, without &. For host memory, use memset.");
  }
  if (state.kernel_fault != cudaSuccess) return;
  for (uint64_t z = 0; z < call.extent.depth; ++z) {
    for (uint64_t y = 0; y < call.extent.height; ++y) {
      std::memset(to.bytes(to.row(y, z)), value, call.extent.width);
      std::memset(to.state(to.row(y, z)), kByteSet, call.extent.width);
    }
  }
  state.timeline.add(stream, call.name, student_place(), {touch_of(to, call.extent, true)});
  if (!call.stream && to.host_can_reach()) state.wait_for(stream.clock);
}

}  // namespace warpgrade::vgpu::host
