// Requests that copy or fill memory, with their checks and bookkeeping.

#include <algorithm>
#include <cstring>

#include "vgpu/device/server/handlers.h"
#include "vgpu/device/server/peers.h"
#include "vgpu/protocol/transfers.h"

namespace warpgrade::vgpu::server {
namespace {

using protocol::Box;
using protocol::Copy;

/// A Layout that has been looked up.
struct Side {
  protocol::Layout layout;
  bool written = false;
  Range range;               ///< from the first byte to the last
  Buffer* buffer = nullptr;  ///< null for ordinary host memory

  bool on_device() const { return buffer != nullptr && buffer->kind != BufferKind::pinned; }
  bool host_can_reach() const { return buffer == nullptr || is_on_host(*buffer); }
  std::string role() const { return written ? "destination" : "source"; }
};

Side look_up(Session& session, const protocol::Layout& layout, const Box& box, bool written) {
  Side side{layout, written, layout.span(box)};
  if (layout.start == 0) {
    refuse(cudaErrorInvalidValue, "the " + side.role() + " is a null pointer",
           "Allocate it before this call, and check that the allocation succeeded.");
  }
  const bool on_device = is_device_address(layout.start);
  side.buffer = on_device ? session.device.memory().nearest(layout.start)
                          : session.allocations.any_at(layout.start);
  require(side.buffer != nullptr || !on_device, "a pointer is not valid");
  if (side.buffer == nullptr) return side;
  require_live_range(*side.buffer, side.range, side.role(), written);
  require(box.volume() <= side.range.size(), "its rows or slices overlap");
  side.layout.valid_end = UINT64_MAX;
  session.fresh.before_work(side.range);
  return side;
}

void require_on_device(Session& session, const Side& side, const std::string& because) {
  if (side.buffer != nullptr) return;
  if (session.gpu().program.variable_at(side.range.begin) != nullptr) {
    refuse(cudaErrorInvalidValue,
           "the " + side.role() + " is a __device__ or __constant__ variable",
           "Host code cannot take such a variable's address. Use cudaMemcpyToSymbol, "
           "cudaMemcpyFromSymbol or cudaGetSymbolAddress.");
  }
  refuse(cudaErrorInvalidValue, "the " + side.role() + " is not device memory" + because,
         "The destination comes first, then the source, and the direction must match them. Pass "
         "the pointer from cudaMalloc itself, without &.");
}

void check_direction(Session& session, const Side& to, const Side& from, uint32_t kind) {
  if (kind == cudaMemcpyDefault) return;
  static constexpr std::array kNames{"HostToHost", "HostToDevice", "DeviceToHost",
                                     "DeviceToDevice"};
  const std::string because = std::string(", but the direction is cudaMemcpy") + kNames[kind];
  if (kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice)
    require_on_device(session, to, because);
  if (kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice)
    require_on_device(session, from, because);
  const bool from_host = kind == cudaMemcpyHostToHost || kind == cudaMemcpyHostToDevice;
  const bool to_host = kind == cudaMemcpyHostToHost || kind == cudaMemcpyDeviceToHost;
  const Side* misnamed = from_host && !from.host_can_reach() ? &from
                         : to_host && !to.host_can_reach()   ? &to
                                                             : nullptr;
  if (misnamed == nullptr) return;
  // CUDA calls this undefined, but today's drivers go by the pointers, and the copy works.
  session.log.add(
      {.kind = Kind::api_error,
       .severity = Severity::warning,
       .place = session.place(),
       .message = "the " + misnamed->role() + " is device memory" + because,
       .hint = "Name the direction that matches the pointers, or use cudaMemcpyDefault."});
}

Touch touch_of(const Side& side, const Box& box) {
  return {.range = side.range,
          .mode = side.written ? Touch::write : Touch::read,
          .dense = side.range.size() == box.volume(),
          .on_host = is_on_host(*side.buffer)};
}

void prepare_to_fill(Session& session, const Side& to, const Box& box) {
  charge_memory(session, *to.buffer, box.volume());
  session.unset_on_host.forget(to.range);
  const bool has_rows = box.height > 1 && to.range.begin == to.buffer->address;
  to.buffer->filled = {session.place(), to.range.end - to.buffer->address, box.width,
                       has_rows ? to.layout.pitch : 0};
}

/// One copy of which at least one side is a buffer.
class Copier {
 public:
  Copier(Session& session, const Copy& request, const Side& to, const Side& from)
      : session_(session),
        request_(request),
        to_(to),
        from_(from),
        unset_(session.device, session.place()) {}

  void copy_rows() {
    for (uint64_t row = 0; row < rows(); ++row) {
      const Range target = to_.layout.row(request_.box, row);
      const Range source = from_.layout.row(request_.box, row);
      if (from_.buffer == nullptr) {
        receive(target, source.size());
      } else if (to_.buffer != nullptr) {
        take(target.begin, bytes_at(*from_.buffer, source.begin), source.size());
      }
      if (to_.buffer == nullptr) bytes_to_send_ += target.size();
      note_row(target, source);
    }
  }

  /// For a destination in ordinary host memory.
  void send_rows(Link& link) const {
    for (uint64_t row = 0; row < rows(); ++row) {
      const uint64_t begin = from_.layout.row(request_.box, row).begin;
      const Range source{begin, begin + to_.layout.row(request_.box, row).size()};
      const std::byte* bytes = bytes_at(*from_.buffer, begin);
      if (!spoils()) {
        link.write(bytes, source.size());
        continue;
      }
      std::vector<std::byte> spoiled(bytes, bytes + source.size());
      spoil(spoiled.data(), source);
      link.write(spoiled.data(), spoiled.size());
    }
  }

  uint64_t bytes_to_send() const { return bytes_to_send_; }
  bool changes() const { return changes_; }
  std::vector<protocol::UnsetBytes> unset() const { return unset_.gathered(); }

 private:
  uint64_t rows() const { return request_.box.height * request_.box.depth; }

  /// What a kernel writes to memory that the host can reach is spoiled there and then.
  bool spoils() const {
    return (session_.spoiler.is_on() || session_.spoiler.fills_unset()) && !from_.host_can_reach();
  }

  void spoil(std::byte* copy, Range source) const {
    if (session_.spoiler.fills_unset()) {
      for (const Range& run : runs_in_state(*from_.buffer, source, kByteSet, 0, SIZE_MAX)) {
        session_.spoiler.spoil_unset(copy + (run.begin - source.begin), run.size());
      }
      return;
    }
    for (const Range& run : session_.provenance.computed_in({from_.buffer, source})) {
      session_.spoiler.spoil(copy + (run.begin - source.begin), run);
    }
  }

  void take(uint64_t target, const std::byte* bytes, uint64_t count) {
    changes_ = changes_ || std::memcmp(bytes_at(*to_.buffer, target), bytes, count) != 0;
    std::memmove(bytes_at(*to_.buffer, target), bytes, count);
  }

  void receive(Range target, uint64_t count) {
    constexpr uint64_t kPiece = 64 << 10;
    piece_.resize(std::min(count, kPiece));
    for (uint64_t done = 0; done < count; done += kPiece) {
      const uint64_t size = std::min(count - done, kPiece);
      session_.exchange->read_data(piece_.data(), size);
      take(target.begin + done, piece_.data(), size);
    }
  }

  void note_row(Range target, Range source) {
    if (!from_.host_can_reach() && !to_.host_can_reach()) {
      std::memmove(state_at(*to_.buffer, target.begin), state_at(*from_.buffer, source.begin),
                   target.size());
      return session_.provenance.add_copy(target, source.begin);
    }
    if (from_.on_device() && to_.host_can_reach()) {
      note_return(target.begin, {source.begin, source.begin + target.size()});
    }
    if (to_.buffer != nullptr) note_upload(target, source);
  }

  void note_upload(Range target, Range source) {
    std::memset(state_at(*to_.buffer, target.begin), kByteSet | kByteFromHost, target.size());
    Steps sources = session_.returned.sources_for_upload(source);
    if (from_.buffer != nullptr) sources.merge(session_.provenance.sources_of(source));
    session_.provenance.add_upload(target, sources);
    // Only FreshMemory knows of the host's writes to pinned and managed memory.
    if (to_.host_can_reach()) return;
    if (from_.buffer == nullptr) return leave_unset(target, source, request_.unset);
    leave_unset(target, source,
                runs_in_state(*from_.buffer, source, kByteSet | kByteKernelWritten, 0, SIZE_MAX));
  }

  void leave_unset(Range target, Range source, const std::vector<Range>& unset) const {
    auto run = std::ranges::upper_bound(unset, source.begin, {}, &Range::end);
    for (; run != unset.end() && run->begin < source.end; ++run) {
      const Range part = run->within(source);
      if (part.empty()) continue;
      std::memset(state_at(*to_.buffer, target.begin + (part.begin - source.begin)), 0,
                  part.size());
    }
  }

  void note_return(uint64_t host, Range source) {
    if (source.empty()) return;
    const uint64_t computed =
        session_.returned.add(host, {from_.buffer, source}, session_.provenance);
    if (from_.host_can_reach()) return;
    session_.transfers.result_bytes_returned += computed;
    if (to_.buffer != nullptr && spoils()) spoil(bytes_at(*to_.buffer, host), source);
    unset_.add_made_by_kernels({from_.buffer, source}, host);
    // A kernel that never ran explains unset results, and has its own finding.
    if (std::ranges::count(session_.log.findings(), Kind::bad_launch, &Finding::kind) > 0) return;
    unset_.add_never_written({from_.buffer, source}, host);
  }

  Session& session_;
  const Copy& request_;
  const Side& to_;
  const Side& from_;
  std::vector<std::byte> piece_;
  uint64_t bytes_to_send_ = 0;
  bool changes_ = false;
  UnsetGatherer unset_;
};

void count_copy(Transfers& transfers, const Side& to, const Side& from, uint64_t bytes) {
  if (to.on_device() && from.on_device()) {
    transfers.bytes_within_device += bytes;
  } else if (to.on_device()) {
    transfers.bytes_to_device += bytes;
    ++transfers.copies_to_device;
  } else if (from.on_device()) {
    transfers.bytes_to_host += bytes;
    ++transfers.copies_to_host;
  }
}

/// As CUDA's "API synchronization behavior" page has it.
bool copy_blocks_host(const Copy& request, const Side& to, const Side& from) {
  if (!request.stream) return to.host_can_reach() || from.host_can_reach();
  return to.buffer == nullptr || (!to.on_device() && !from.on_device());
}

/// Ordinary host memory is finished with before the call returns, so it has no touch.
void order_copy(Session& session, Stream& stream, const Copy& request, const Side& to,
                const Side& from, bool changes) {
  const bool blocks = copy_blocks_host(request, to, from);
  const bool staged = blocks && from.buffer == nullptr && !to.host_can_reach();
  std::vector<Touch> touches;
  if (from.buffer != nullptr) touches.push_back(touch_of(from, request.box));
  if (to.buffer != nullptr) {
    touches.push_back(touch_of(to, request.box));
    touches.back().changes = changes;
    touches.back().staged = staged;
  }
  session.timeline.add(stream, session.function(), session.place(), touches);
  if (blocks && !staged) wait_for(session, stream.clock);
}

protocol::Copied copy_memory(Session& session, const Copy& request) {
  if (request.direction > cudaMemcpyDefault) {
    refuse(cudaErrorInvalidMemcpyDirection, "there is no such direction",
           "The last argument is a name such as cudaMemcpyHostToDevice.");
  }
  Stream& stream = ready_stream(session, request.stream.value_or(0));
  if (request.box.empty()) return {};
  const Side to = look_up(session, request.to, request.box, true);
  const Side from = look_up(session, request.from, request.box, false);
  check_direction(session, to, from, request.direction);
  const CrossingOrder crossing(session, stream, {to.buffer, from.buffer});
  if (copy_blocks_host(request, to, from)) wait_for(session, session.timeline.mark(stream));
  if (session.kernels.faulted()) return {};
  if (to.buffer == nullptr && from.buffer == nullptr) return {.carried_out = true};

  session.libraries.release_results();
  if (to.buffer != nullptr) prepare_to_fill(session, to, request.box);
  Copier copier(session, request, to, from);
  copier.copy_rows();
  count_copy(session.transfers, to, from, request.box.volume());
  if (!from.host_can_reach() && to.host_can_reach())
    session.short_copies.on_copy_to_host(*from.buffer, from.range, session.place());
  order_copy(session, stream, request, to, from, copier.changes());
  if (to.buffer != nullptr) {
    session.unset_on_host.add(copier.unset());
  } else {
    session.exchange->reply(protocol::Copied{true, copier.bytes_to_send(), copier.unset()},
                            [&](Link& link) { copier.send_rows(link); });
  }
  for (const Side* side : {&to, &from}) session.fresh.after_work(side->range);
  return {.carried_out = true};
}

/// Its value and size may be swapped. A kernel that finds the buffer unset then names this call.
protocol::Done note_empty_fill(Session& session, const protocol::Fill& request) {
  if (Buffer* buffer = session.allocations.live_at(request.to.start))
    buffer->filled = {session.place(), request.to.start - buffer->address};
  return {};
}

protocol::Done fill_memory(Session& session, const protocol::Fill& request) {
  Stream& stream = ready_stream(session, request.stream.value_or(0));
  if (request.box.empty()) return note_empty_fill(session, request);
  const Side to = look_up(session, request.to, request.box, true);
  if (to.buffer == nullptr) {
    refuse(cudaErrorInvalidValue, "the pointer is not to device memory",
           "Pass the pointer from cudaMalloc itself, without &. For host memory, use memset.");
  }
  if (session.kernels.faulted()) return {};
  const CrossingOrder crossing(session, stream, {to.buffer});
  prepare_to_fill(session, to, request.box);
  for (uint64_t index = 0; index < request.box.height * request.box.depth; ++index) {
    const Range row = to.layout.row(request.box, index);
    std::memset(bytes_at(*to.buffer, row.begin), request.value, row.size());
    std::memset(state_at(*to.buffer, row.begin), kByteSet, row.size());
    session.provenance.forget(row);
  }
  session.fresh.after_work(to.range);
  session.timeline.add(stream, session.function(), session.place(), {touch_of(to, request.box)});
  if (!request.stream && to.host_can_reach()) wait_for(session, stream.clock);
  return {};
}

}  // namespace

void add_transfer_handlers(Handlers& handlers) {
  handlers.add(copy_memory);
  handlers.add(fill_memory);
}

}  // namespace warpgrade::vgpu::server
