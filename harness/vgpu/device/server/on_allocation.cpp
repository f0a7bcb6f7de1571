// Requests that allocate, free or ask about buffers.

#include "vgpu/device/server/handlers.h"
#include "vgpu/protocol/memory.h"

namespace warpgrade::vgpu::server {
namespace {

using protocol::Done;
using protocol::HostMemory;
using protocol::Number;
using protocol::Release;

/// A large buffer that a real card has room for is no mistake. Small ones that fill the memory are
/// a leak, and a size beyond any card's was miscalculated.
[[noreturn]] void stop_for_want_of_room(Session& session, uint64_t bytes) {
  constexpr uint64_t kLeastDeliberate = uint64_t{256} << 20;
  constexpr uint64_t kLargeCard = uint64_t{80} << 30;
  if (bytes < kLeastDeliberate || bytes > kLargeCard) refuse_size(bytes);
  session.log.add({.kind = Kind::unsupported,
                   .place = session.place(),
                   .message = "the virtual GPU has no room for " + bytes_text(bytes) +
                              " more, though a larger GPU has",
                   .hint = "Make the program's data smaller, or use --backend gpu."});
  throw RunOver{};
}

Number allocate(Session& session, const protocol::Allocate& request) {
  const uint32_t device = request.device.value_or(stream_of(session, request.stream).device);
  expect(device < session.gpus.size(), "it names no device");
  if (request.bytes == 0) return {};
  Buffer* buffer =
      request.bytes > session.allocations.free_bytes(device)
          ? nullptr
          : session.device.memory().allocate(BufferKind::device, request.bytes, session.place());
  if (buffer == nullptr) stop_for_want_of_room(session, request.bytes);
  buffer->pitch = request.pitch;
  session.allocations.note_device(*buffer, device);
  session.timeline.host_lingers();
  return {buffer->address};
}

bool allow_peer(Session& session, const protocol::AllowPeer& request) {
  expect(std::max(request.user, request.owner) < session.gpus.size(), "it names no device");
  Gpu& user = session.gpus[request.user];
  std::set<uint32_t>& peers = request.through_pool ? user.peer_pools : user.peers;
  return request.allowed ? !peers.insert(request.owner).second : peers.erase(request.owner) > 0;
}

Done share_pages(Session& session, const protocol::SharePages& request) {
  const int file = session.pages.share(request.pages, request.holds_only_buffers);
  session.exchange->reply(Done{}, {}, file);
  return {};
}

Done open_to_kernels(Session& session, const protocol::OpenToKernels& request) {
  // The host's memory is not the card's, but its bookkeeping here has to end somewhere.
  constexpr uint64_t kMostBytesInUse = uint64_t{16} << 30;
  if (session.allocations.bytes_in_use() > kMostBytesInUse) refuse_size(request.range.size());
  const bool managed = request.kind == HostMemory::managed;
  Buffer* buffer = session.allocations.open(managed ? BufferKind::managed : BufferKind::pinned,
                                            request.range, session.place());
  if (buffer == nullptr) {
    refuse(cudaErrorHostMemoryAlreadyRegistered, "part of the range is pinned already",
           "Register each range once.");
  }
  session.allocations.note_on_host(*buffer, {request.kind, request.flags});
  session.allocations.note_device(*buffer, session.current());
  if (request.kind != HostMemory::registered) session.fresh.add(*buffer);
  return {};
}

[[noreturn]] void refuse_buffer(const Buffer& buffer, std::string reason, std::string hint) {
  throw Refusal{cudaErrorInvalidValue, Finding{.kind = Kind::api_error,
                                               .message = std::move(reason),
                                               .hint = std::move(hint),
                                               .buffer = buffer.describe()}};
}

/// The live allocation that starts at `address`.
Buffer& allocation_at(Session& session, uint64_t address) {
  Buffer* buffer = session.device.memory().nearest(address);
  const HostAllocation* host = session.allocations.on_host(buffer == nullptr ? 0 : buffer->address);
  const bool is_owned = host != nullptr && host->owned();
  if (buffer == nullptr || (buffer->kind != BufferKind::device && !is_owned && !buffer->freed())) {
    refuse(cudaErrorInvalidValue, "the pointer is not a live CUDA allocation",
           "Free each pointer once, with the call that matches: cudaFree for cudaMalloc, "
           "cudaFreeHost for cudaMallocHost, free for malloc. Pass the pointer itself, without &.");
  }
  if (buffer->address != address) {
    refuse_buffer(*buffer, "the pointer is not the start of its buffer",
                  "Keep the pointer that the allocation gave you, and free that.");
  }
  if (buffer->freed()) {
    throw Refusal{cudaErrorInvalidValue,
                  Finding{.kind = Kind::use_after_free,
                          // Tidying up after cudaDeviceReset, as destructors do, can harm nothing.
                          .severity = session.resets.contains(buffer->freed_at) ? Severity::warning
                                                                                : Severity::error,
                          .message = "the buffer has been freed already",
                          .hint = "Free each buffer once. cudaDeviceReset frees them all.",
                          .related = {{buffer->freed_at, "freed here"}},
                          .buffer = buffer->describe()}};
  }
  return *buffer;
}

Buffer& registered_at(Session& session, uint64_t address) {
  const HostAllocation* host = session.allocations.on_host(address);
  if (host == nullptr) {
    refuse(cudaErrorHostMemoryNotRegistered, "the pointer was not registered",
           "Pass the pointer that cudaHostRegister was given, before you free it.");
  }
  require(!host->owned(), "the memory came from cudaMallocHost, not cudaHostRegister");
  return *session.allocations.live_at(address);
}

Buffer& buffer_to_free(Session& session, const protocol::Free& request) {
  if (request.how == Release::unregister) return registered_at(session, request.address);
  if (request.how == Release::by_c_library) {
    expect(session.allocations.on_host(request.address) != nullptr, "it frees no buffer");
    return *session.allocations.live_at(request.address);
  }
  Buffer& buffer = allocation_at(session, request.address);
  if (request.how == Release::host && buffer.kind != BufferKind::pinned) {
    refuse_buffer(buffer, "the pointer is not to pinned host memory",
                  "Release memory from cudaMalloc or cudaMallocManaged with cudaFree.");
  }
  if (request.how != Release::host && buffer.kind == BufferKind::pinned) {
    refuse_buffer(buffer, "the pointer is to pinned host memory",
                  "Release memory from cudaMallocHost or cudaHostAlloc with cudaFreeHost.");
  }
  return buffer;
}

Done free_buffer(Session& session, const protocol::Free& request) {
  require_no_kernel_running(session);
  if (request.how != Release::by_c_library) session.kernels.refuse_after_fault();
  Buffer& buffer = buffer_to_free(session, request);
  if (request.how == Release::in_stream) {
    session.timeline.add(stream_of(session, request.stream), "cudaFreeAsync", session.place(),
                         {{range_of(buffer), Touch::write}});
  } else if (request.how != Release::by_c_library) {
    wait_for_all_devices(session);
  }
  release(session, buffer);
  return {};
}

std::optional<protocol::BufferFacts> find_buffer(Session& session,
                                                 const protocol::FindBuffer& request) {
  const Buffer* buffer = session.device.memory().nearest(request.address);
  if (buffer == nullptr) return std::nullopt;
  protocol::BufferFacts facts{
      .range = range_of(*buffer),
      .freed = buffer->freed(),
      .freed_at = buffer->freed_at,
      .description = buffer->describe(),
      .device = session.allocations.device_of(*buffer).value_or(session.current())};
  if (buffer->kind == BufferKind::managed) facts.on_host = HostMemory::managed;
  if (buffer->kind == BufferKind::pinned) facts.on_host = HostMemory::pinned;
  if (const auto* host = session.allocations.on_host(buffer->address)) facts.flags = host->flags;
  return facts;
}

Number free_bytes(Session& session, const protocol::FreeBytes&) {
  return {session.allocations.free_bytes(session.current())};
}

}  // namespace

void add_allocation_handlers(Handlers& handlers) {
  handlers.add(allocate);
  handlers.add(allow_peer);
  handlers.add(share_pages, Handlers::Needs::nothing);
  handlers.add(open_to_kernels);
  handlers.add(free_buffer, Handlers::Needs::nothing);
  handlers.add(find_buffer, Handlers::Needs::nothing);
  handlers.add(free_bytes);
}

}  // namespace warpgrade::vgpu::server
