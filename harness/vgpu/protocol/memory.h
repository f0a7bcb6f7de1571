#pragma once

// Requests about memory: allocating it, sharing the host's, and the host's own use of it.

#include <optional>

#include "vgpu/protocol/envelope.h"

namespace warpgrade::vgpu::protocol {

struct Allocate {
  static constexpr const char* kName = "allocate";
  using Reply = Number;  ///< the address
  uint64_t bytes = 0;
  uint64_t stream = 0;
  uint64_t pitch = 0;
  std::optional<uint32_t> device;  ///< the stream's, if there is none
  void fields(auto& io) { io(bytes, stream, pitch, device); }
};

/// Lets one device's kernels use another's memory, or ends that.
struct AllowPeer {
  static constexpr const char* kName = "allow-peer";
  using Reply = bool;  ///< whether they could before
  uint32_t user = 0;
  uint32_t owner = 0;
  bool through_pool = false;  ///< CUDA keeps this apart from cudaDeviceEnablePeerAccess
  bool allowed = true;
  void fields(auto& io) { io(user, owner, through_pool, allowed); }
};

/// The reply brings a file in which each page's offset is its address in the program. Once the
/// program has mapped those pages, both sides see the same bytes.
struct SharePages {
  static constexpr const char* kName = "share-pages";
  using Reply = Done;
  Range pages;
  bool holds_only_buffers = false;  ///< and none of the host's own objects
  void fields(auto& io) { io(pages, holds_only_buffers); }
};

enum class HostMemory { pinned, managed, registered };
constexpr uint64_t greatest(HostMemory) { return static_cast<uint64_t>(HostMemory::registered); }

/// Makes a buffer of a range in shared pages.
struct OpenToKernels {
  static constexpr const char* kName = "open-to-kernels";
  using Reply = Done;
  Range range;
  HostMemory kind = HostMemory::pinned;
  uint32_t flags = 0;
  void fields(auto& io) { io(range, kind, flags); }
};

enum class Release { device, in_stream, host, unregister, by_c_library };
constexpr uint64_t greatest(Release) { return static_cast<uint64_t>(Release::by_c_library); }

struct Free {
  static constexpr const char* kName = "free";
  using Reply = Done;
  uint64_t address = 0;
  Release how = Release::device;
  uint64_t stream = 0;
  void fields(auto& io) { io(address, how, stream); }
};

struct BufferFacts {
  Range range;
  std::optional<HostMemory> on_host;
  std::optional<uint32_t> flags;  ///< of an allocation on the host
  bool freed = false;
  Place freed_at;
  BufferDescription description;
  uint32_t device = 0;  ///< that it was allocated on
  void fields(auto& io) { io(range, on_host, flags, freed, freed_at, description, device); }
};

/// The buffer, live or freed, that holds an address or that it has strayed from.
struct FindBuffer {
  static constexpr const char* kName = "find-buffer";
  using Reply = std::optional<BufferFacts>;
  uint64_t address = 0;
  void fields(auto& io) { io(address); }
};

struct FreeBytes {
  static constexpr const char* kName = "free-bytes";
  using Reply = Number;
};

/// Host code is about to use memory that a Status asked it to watch.
struct HostAccess {
  static constexpr const char* kName = "host-access";
  using Reply = Done;
  Range range;
  bool writes = false;
  bool uses_value = false;  ///< reads a number, or writes the bytes to a file
  bool is_answer = false;
  void fields(auto& io) { io(range, writes, uses_value, is_answer); }
};

inline constexpr uint64_t kLargestTracedAnswer = 64 << 20;

/// The program hands in this range as its answer. The bytes follow.
struct HandIn {
  static constexpr const char* kName = "hand-in";
  using Reply = Done;
  Range range;
  void fields(auto& io) { io(range); }
};

}  // namespace warpgrade::vgpu::protocol
