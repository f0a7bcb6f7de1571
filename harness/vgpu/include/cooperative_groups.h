// Cooperative groups: the grid, the block, and groups within a warp, which are masks of its lanes.
#pragma once

#include "cuda_runtime.h"

#ifdef __CUDA__
namespace cooperative_groups {

namespace __wg {

/// These have no body, so the engine stops and names them.
extern "C" __device__ void tile_of_more_than_32_threads();
extern "C" __device__ void grid_group_as_a_thread_group();

__WG_DEVICE unsigned rank_in_block() {
  return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
}
__WG_DEVICE unsigned block_size() { return blockDim.x * blockDim.y * blockDim.z; }
__WG_DEVICE unsigned lane() { return rank_in_block() % 32; }
__WG_DEVICE unsigned low_bits(unsigned count) { return count >= 32 ? ~0u : (1u << count) - 1; }

__WG_DEVICE unsigned tile_mask(unsigned size) {
  if (size > 32) tile_of_more_than_32_threads();
  return low_bits(size) << (lane() / size * size);
}

/// Shuffles a value of any type, a word at a time.
template <class T>
__WG_DEVICE T from_lane(unsigned mask, T value, unsigned source) {
  unsigned words[(sizeof(T) + 3) / 4] = {};
  __builtin_memcpy(words, &value, sizeof(T));
#pragma unroll
  for (unsigned& word : words) word = __shfl_sync(mask, word, source);
  __builtin_memcpy(&value, words, sizeof(T));
  return value;
}

/// The last block to arrive lets the others go. The runtime knows the counter by its name.
__WG_DEVICE_MEMBER void wait_for_other_blocks(unsigned blocks) {
  static __device__ unsigned __wg_blocks_arrived, rounds;
  const unsigned round = atomicAdd(&rounds, 0u);
  __threadfence();
  if (atomicInc(&__wg_blocks_arrived, blocks - 1) == blocks - 1) {
    __threadfence();
    atomicAdd(&rounds, 1u);
  }
  while (atomicAdd(&rounds, 0u) == round) {
  }
  __threadfence();
}

}  // namespace __wg

class thread_group {
 public:
  /// A mask of 0 stands for the whole block.
  __WG_DEVICE_MEMBER explicit thread_group(unsigned mask) : __mask(mask) {}

  __WG_DEVICE_MEMBER unsigned num_threads() const {
    return __mask ? __popc(__mask) : __wg::block_size();
  }
  __WG_DEVICE_MEMBER unsigned size() const { return num_threads(); }
  __WG_DEVICE_MEMBER unsigned thread_rank() const {
    return __mask ? __popc(__mask & __wg::low_bits(__wg::lane())) : __wg::rank_in_block();
  }
  __WG_DEVICE_MEMBER void sync() const { __mask ? __syncwarp(__mask) : __syncthreads(); }
  /// The numbers tell the kinds of group apart, and are documented no further.
  __WG_DEVICE_MEMBER unsigned get_type() const { return __mask ? 1 : 4; }

  unsigned __mask;
};

class thread_block : public thread_group {
 public:
  __WG_DEVICE_MEMBER thread_block() : thread_group(0) {}

  __WG_DEVICE void sync() { __syncthreads(); }
  __WG_DEVICE unsigned num_threads() { return __wg::block_size(); }
  __WG_DEVICE unsigned size() { return num_threads(); }
  __WG_DEVICE unsigned thread_rank() { return __wg::rank_in_block(); }
  __WG_DEVICE dim3 group_index() { return blockIdx; }
  __WG_DEVICE dim3 thread_index() { return threadIdx; }
  __WG_DEVICE dim3 dim_threads() { return blockDim; }
  __WG_DEVICE dim3 group_dim() { return blockDim; }

  /// All of the barrier is in the wait, which is one of the orders that a GPU may take.
  struct arrival_token {};
  __WG_DEVICE arrival_token barrier_arrive() { return {}; }
  __WG_DEVICE void barrier_wait(arrival_token&&) { sync(); }
};

class grid_group {
 public:
  __WG_DEVICE bool is_valid() { return true; }
  __WG_DEVICE unsigned long long num_blocks() { return 1ull * gridDim.x * gridDim.y * gridDim.z; }
  __WG_DEVICE unsigned long long block_rank() {
    return blockIdx.x + gridDim.x * (blockIdx.y + 1ull * gridDim.y * blockIdx.z);
  }
  __WG_DEVICE unsigned long long num_threads() { return num_blocks() * __wg::block_size(); }
  __WG_DEVICE unsigned long long size() { return num_threads(); }
  __WG_DEVICE unsigned long long thread_rank() {
    return block_rank() * __wg::block_size() + __wg::rank_in_block();
  }
  __WG_DEVICE dim3 block_index() { return blockIdx; }
  __WG_DEVICE dim3 thread_index() {
    return dim3(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
                blockIdx.z * blockDim.z + threadIdx.z);
  }
  __WG_DEVICE dim3 dim_threads() {
    return dim3(gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z);
  }
  __WG_DEVICE unsigned get_type() { return 3; }
  __WG_DEVICE dim3 dim_blocks() { return gridDim; }
  __WG_DEVICE dim3 group_dim() { return gridDim; }

  __WG_DEVICE void sync() {
    __syncthreads();
    if (__wg::rank_in_block() == 0) __wg::wait_for_other_blocks(num_blocks());
    __syncthreads();
  }

  struct arrival_token {};
  __WG_DEVICE arrival_token barrier_arrive() { return {}; }
  __WG_DEVICE void barrier_wait(arrival_token&&) { sync(); }

  __WG_DEVICE_MEMBER operator thread_group() const {
    __wg::grid_group_as_a_thread_group();
    return thread_group(0);
  }
};

/// What tiles and coalesced groups share. `Group` says how ranks map to lanes.
template <class Group>
class __wg_lanes : public thread_group {
 public:
  __WG_DEVICE_MEMBER __wg_lanes(unsigned mask, unsigned rank, unsigned groups)
      : thread_group(mask), __rank(rank), __groups(groups) {}

  __WG_DEVICE_MEMBER void sync() const { __syncwarp(__mask); }
  __WG_DEVICE_MEMBER unsigned meta_group_rank() const { return __rank; }
  __WG_DEVICE_MEMBER unsigned meta_group_size() const { return __groups; }
  __WG_DEVICE_MEMBER int any(int predicate) const { return __any_sync(__mask, predicate); }
  __WG_DEVICE_MEMBER int all(int predicate) const { return __all_sync(__mask, predicate); }
  __WG_DEVICE_MEMBER unsigned ballot(int predicate) const {
    return __self().__ranks_of(__ballot_sync(__mask, predicate));
  }

  template <class T>
  __WG_DEVICE_MEMBER unsigned match_any(T value) const {
    return __self().__ranks_of(__match_any_sync(__mask, value));
  }
  template <class T>
  __WG_DEVICE_MEMBER unsigned match_all(T value, int& same) const {
    return __self().__ranks_of(__match_all_sync(__mask, value, &same));
  }
  template <class T>
  __WG_DEVICE_MEMBER T shfl(T value, unsigned rank) const {
    return __wg::from_lane(__mask, value, __self().__lane_of(rank % __self().size()));
  }
  template <class T>
  __WG_DEVICE_MEMBER T shfl_up(T value, unsigned by) const {
    return __from(value, __self().thread_rank() - by);
  }
  template <class T>
  __WG_DEVICE_MEMBER T shfl_down(T value, unsigned by) const {
    return __from(value, __self().thread_rank() + by);
  }
  template <class T>
  __WG_DEVICE_MEMBER T shfl_xor(T value, unsigned by) const {
    return __from(value, __self().thread_rank() ^ by);
  }

 private:
  __WG_DEVICE_MEMBER const Group& __self() const { return static_cast<const Group&>(*this); }

  /// A thread whose source is outside the group keeps its own value.
  template <class T>
  __WG_DEVICE_MEMBER T __from(T value, unsigned rank) const {
    return shfl(value, rank < __self().size() ? rank : __self().thread_rank());
  }

  unsigned __rank, __groups;
};

class coalesced_group : public __wg_lanes<coalesced_group> {
 public:
  __WG_DEVICE_MEMBER explicit coalesced_group(unsigned mask, unsigned rank = 0, unsigned groups = 1)
      : __wg_lanes(mask, rank, groups) {}

  __WG_DEVICE_MEMBER unsigned __lane_of(unsigned rank) const { return __fns(__mask, 0, rank + 1); }

  __WG_DEVICE_MEMBER unsigned __ranks_of(unsigned lanes) const {
    unsigned ranks = 0;
    for (unsigned left = __mask, rank = 0; left != 0; left &= left - 1, ++rank) {
      if (lanes & left & (0 - left)) ranks |= 1u << rank;
    }
    return ranks;
  }
};

/// The parent's type is accepted and ignored, so a tile of any parent is a thread_block_tile<Size>.
template <unsigned Size, class Parent = void>
class thread_block_tile : public thread_block_tile<Size> {
 public:
  __WG_DEVICE_MEMBER thread_block_tile(const thread_block_tile<Size>& tile)
      : thread_block_tile<Size>(tile) {}
};

template <unsigned Size>
class thread_block_tile<Size, void> : public __wg_lanes<thread_block_tile<Size>> {
 public:
  __WG_DEVICE_MEMBER thread_block_tile(unsigned rank, unsigned groups)
      : __wg_lanes<thread_block_tile>(__wg::tile_mask(Size), rank, groups) {}

  __WG_DEVICE constexpr unsigned num_threads() { return Size; }
  __WG_DEVICE constexpr unsigned size() { return Size; }
  __WG_DEVICE unsigned thread_rank() { return __wg::rank_in_block() % Size; }
  __WG_DEVICE unsigned __lane_of(unsigned rank) { return __wg::lane() / Size * Size + rank; }
  __WG_DEVICE unsigned __ranks_of(unsigned lanes) {
    return lanes >> __lane_of(0) & __wg::low_bits(Size);
  }
};

__WG_DEVICE thread_block this_thread_block() { return thread_block(); }
/// Scratch space that only cards before compute capability 8.0 need.
template <unsigned MaxBlockSize = 1024>
struct block_tile_memory {};
template <unsigned MaxBlockSize>
__WG_DEVICE thread_block this_thread_block(block_tile_memory<MaxBlockSize>&) {
  return thread_block();
}

__WG_DEVICE grid_group this_grid() { return grid_group(); }
__WG_DEVICE coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }

template <unsigned Size, class Parent>
__WG_DEVICE thread_block_tile<Size, Parent> tiled_partition(const Parent& parent) {
  return thread_block_tile<Size>(parent.thread_rank() / Size, (parent.size() + Size - 1) / Size);
}

__WG_DEVICE thread_block_tile<1> this_thread() { return tiled_partition<1>(this_thread_block()); }

__WG_DEVICE coalesced_group tiled_partition(const thread_group& parent, unsigned size) {
  const unsigned rank = parent.thread_rank() / size;
  const unsigned groups = (parent.size() + size - 1) / size;
  if (parent.__mask == 0) return coalesced_group(__wg::tile_mask(size), rank, groups);
  const unsigned before = __fns(parent.__mask, 0, rank * size + 1);
  const unsigned after = __fns(parent.__mask, 0, (rank + 1) * size + 1);
  return coalesced_group(parent.__mask & __wg::low_bits(after) & ~__wg::low_bits(before), rank,
                         groups);
}

template <class Label>
__WG_DEVICE coalesced_group labeled_partition(const thread_group& parent, Label label) {
  return coalesced_group(__match_any_sync(parent.__mask, (unsigned long long)label));
}

__WG_DEVICE coalesced_group binary_partition(const thread_group& parent, bool side) {
  return coalesced_group(__match_any_sync(parent.__mask, (int)side), side, 2);
}

template <class Group, class Function, class... Arguments>
__WG_DEVICE void invoke_one(const Group& group, Function&& function, Arguments&&... arguments) {
  if (group.thread_rank() == 0) function(static_cast<Arguments&&>(arguments)...);
}
template <class Group, class Function, class... Arguments>
__WG_DEVICE auto invoke_one_broadcast(const Group& group, Function&& function,
                                      Arguments&&... arguments) ->
    typename std::decay<decltype(function(static_cast<Arguments&&>(arguments)...))>::type {
  typename std::decay<decltype(function(static_cast<Arguments&&>(arguments)...))>::type result = {};
  if (group.thread_rank() == 0) result = function(static_cast<Arguments&&>(arguments)...);
  return group.shfl(result, 0);
}

template <class Group>
__WG_DEVICE void sync(const Group& group) {
  group.sync();
}
template <class Group>
__WG_DEVICE void synchronize(const Group& group) {
  group.sync();
}
template <class Group>
__WG_DEVICE auto thread_rank(const Group& group) -> decltype(group.thread_rank()) {
  return group.thread_rank();
}
template <class Group>
__WG_DEVICE auto group_size(const Group& group) -> decltype(group.size()) {
  return group.size();
}

}  // namespace cooperative_groups
#endif
