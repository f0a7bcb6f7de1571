#pragma once

// Turns a function of one thread's values into a handler for a whole warp.
//
// `vector_handler` computes all 32 lanes in a loop that the compiler vectorises, once for each
// instruction set, and keeps the results of the active lanes. Its function must be safe on any
// input, since idle lanes hold anything. `scalar_handler` runs only the active lanes, and passes
// the instruction's options; it suits rare or intricate instructions.

#include <cstring>
#include <tuple>
#include <type_traits>
#include <utility>

#include "vgpu/device/core/code.h"
#include "vgpu/device/core/vector_code.h"
#include "vgpu/device/isa/types.h"

namespace warpgrade::vgpu {

template <class T>
constexpr Type type_of() {
  if constexpr (std::is_same_v<T, bool>) return kPredicateType;
  if constexpr (std::is_floating_point_v<T>) return {Type::Family::floating, sizeof(T)};
  return {std::is_signed_v<T> ? Type::Family::integer : Type::Family::natural, sizeof(T)};
}

template <class T>
using Stored = std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>;

template <class T>
[[gnu::always_inline]] inline T read_lane(const Row* row, int lane) {
  if constexpr (std::is_same_v<T, bool>) {
    return (row->lanes[0] & kLaneBits[lane]) != 0;
  } else if constexpr (std::is_floating_point_v<T>) {
    return reinterpret_cast<const T*>(row)[lane];
  } else {
    return static_cast<T>(reinterpret_cast<const Stored<T>*>(row)[lane]);
  }
}

/// Floats stay floats, which the vectoriser handles better than their bits.
template <class T>
using Written = std::conditional_t<std::is_floating_point_v<T>, T, Stored<T>>;

template <class Options>
uint64_t pack_options(const Options& options) {
  static_assert(sizeof(Options) <= sizeof(uint64_t));
  uint64_t packed = 0;
  std::memcpy(&packed, static_cast<const void*>(&options), sizeof options);
  return packed;
}

template <class Options>
Options options_of(const Instruction& instruction) {
  Options options;
  std::memcpy(static_cast<void*>(&options), &instruction.options, sizeof options);
  return options;
}

template <class T>
[[gnu::always_inline]] inline void keep_lanes(T* target, const T* values, Mask lanes) {
  WARPGRADE_INDEPENDENT_LANES
  for (int lane = 0; lane < kWarpSize; ++lane) {
    const T old = target[lane];
    const T fresh = values[lane];
    target[lane] = (lanes & kLaneBits[lane]) != 0 ? fresh : old;
  }
}

template <class T>
[[gnu::always_inline]] inline void fill_lanes(T* target, T value, Mask lanes) {
  if (lanes == kAllLanes) {
    WARPGRADE_INDEPENDENT_LANES
    for (int lane = 0; lane < kWarpSize; ++lane) target[lane] = value;
    return;
  }
  WARPGRADE_INDEPENDENT_LANES
  for (int lane = 0; lane < kWarpSize; ++lane) {
    const T old = target[lane];
    target[lane] = (lanes & kLaneBits[lane]) != 0 ? value : old;
  }
}

template <class Function, class Method = decltype(&Function::operator())>
struct VectorOperation;

template <class Function, class Closure, class R, class... Arguments>
struct VectorOperation<Function, R (Closure::*)(Arguments...) const> {
  static constexpr Type kResult = type_of<R>();
  static constexpr std::array<Type, sizeof...(Arguments)> kSources{type_of<Arguments>()...};

  [[gnu::always_inline]] static void run(const Instruction& instruction, Row* rows, Mask lanes,
                                         Context&) {
    apply(instruction, rows, lanes, std::index_sequence_for<Arguments...>());
  }

  template <size_t... index>
  [[gnu::always_inline]] static void apply(const Instruction& instruction, Row* rows, Mask lanes,
                                           std::index_sequence<index...>) {
    const Row* const sources[] = {rows + instruction.sources[index]...};
    Row* const target = rows + instruction.results[0];
    if constexpr (std::is_same_v<R, bool>) {
      Mask bits = 0;
      WARPGRADE_INDEPENDENT_LANES
      for (int lane = 0; lane < kWarpSize; ++lane) {
        const bool holds = Function{}(read_lane<Arguments>(sources[index], lane)...);
        bits |= kLaneBits[lane] & (Mask{0} - holds);
      }
      blend(target->lanes[0], bits ^ instruction.invert, lanes);
    } else {
      Written<R> spare[kWarpSize];
      auto* const kept = reinterpret_cast<Written<R>*>(target);
      Written<R>* const values = lanes == kAllLanes ? kept : spare;
      WARPGRADE_INDEPENDENT_LANES
      for (int lane = 0; lane < kWarpSize; ++lane) {
        values[lane] = Function{}(read_lane<Arguments>(sources[index], lane)...);
      }
      if (lanes != kAllLanes) keep_lanes(kept, spare, lanes);
    }
  }
};

template <class Function>
Handler vector_handler() {
  return best_version<&VectorOperation<Function>::run>();
}

template <class Function, class Method = decltype(&Function::operator())>
struct ScalarOperation;

template <class Function, class Closure, class R, class Options, class... Arguments>
struct ScalarOperation<Function, R (Closure::*)(Options, Arguments...) const> {
  static constexpr Type kResult = type_of<R>();
  static constexpr std::array<Type, sizeof...(Arguments)> kSources{type_of<Arguments>()...};

  static void run(const Instruction& instruction, Row* rows, Mask lanes, Context&) {
    apply(instruction, rows, lanes, std::index_sequence_for<Arguments...>());
  }

  template <size_t... index>
  static void apply(const Instruction& instruction, Row* rows, Mask lanes,
                    std::index_sequence<index...>) {
    const auto options = options_of<Options>(instruction);
    Row* const target = rows + instruction.results[0];
    for (const int lane : EachLane{lanes}) {
      const R value =
          Function{}(options, read_lane<Arguments>(rows + instruction.sources[index], lane)...);
      if constexpr (std::is_same_v<R, bool>) {
        blend(target->lanes[0], (value ? kAllLanes : 0) ^ instruction.invert, lane_bit(lane));
      } else {
        reinterpret_cast<Written<R>*>(target)[lane] = value;
      }
    }
  }
};

template <class Function>
Handler scalar_handler() {
  return &ScalarOperation<Function>::run;
}

/// For a scalar operation that has none.
struct NoOptions {};

}  // namespace warpgrade::vgpu
