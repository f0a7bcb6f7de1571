#pragma once

// The little of CUPTI's binary interface that the probe uses, from its public documentation. With
// this the probe builds where there is no CUDA Toolkit, and one build serves CUDA 12 and 13: their
// records differ only after the fields named here. A test compares it with an installed toolkit.

#include <cstddef>
#include <cstdint>

namespace warpgrade::speed::cupti {

inline constexpr int kSuccess = 0;
inline constexpr uint32_t kFlushForced = 1;

enum class Activity : uint32_t {
  none = 0,
  copy = 1,
  memset = 2,
  concurrent_kernel = 10,
  peer_copy = 22
};
enum class CopyKind : uint8_t {
  unknown = 0,
  to_device = 1,
  to_host = 2,
  to_array = 3,
  from_array = 4
};
enum class Domain : uint32_t { driver = 1, runtime = 2 };

/// The first field of what a callback is given.
enum class Site : uint32_t { enter = 0, exit = 1 };

/// How each kind of record in Activity begins.
struct Record {
  Activity kind;
  CopyKind copy_kind;  ///< copies only
  uint64_t bytes;      ///< copies and memsets only
  uint64_t start;      ///< nanoseconds; both are 0 for work that never finished
  uint64_t end;
};

using BufferRequest = void (*)(uint8_t** buffer, size_t* size, size_t* max_records);
using BufferReturn = void (*)(void* context, uint32_t stream, uint8_t* buffer, size_t size,
                              size_t used);
using Callback = void (*)(void* user, Domain domain, uint32_t call, const Site* site);
using Clock = uint64_t (*)();

}  // namespace warpgrade::speed::cupti
