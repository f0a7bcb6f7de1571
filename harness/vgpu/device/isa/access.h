#pragma once

// What loads, stores and atomics have in common: finding the memory that each lane names.

#include "vgpu/device/core/observer.h"
#include "vgpu/device/isa/decoding.h"

namespace warpgrade::vgpu {

/// Takes the state space modifier, if any.
Space take_space(Decoding& d);

/// Takes the modifiers that order an access or steer caches, and emits the fence that a release
/// implies.
void take_ordering(Decoding& d);

/// An instruction for `action` at the address in operand `index`; the caller adds the values.
Instruction access_instruction(Decoding& d, Action action, Space space, size_t index, Type type);

/// What runs an `ld` of `type`.
Handler plain_load_handler(Type type);

/// Sets `region` to the one nearest to `address`, and returns the offset from its start, which may
/// lie outside it. The region's `bytes` are null if there is none, or if it is freed.
int64_t locate(Context& context, Space space, uint64_t address, SiteId site, Region& region);

/// Fills `access` with the first of `lanes` and the others that touch the same region, announces
/// it, and removes them from `lanes`. If the first lane's access is bad, announces that, removes
/// only that lane, and returns false unless it starts in bounds; throws Stop if a GPU would fault.
bool next_access(const Instruction& instruction, Row* rows, Mask& lanes, Context& context,
                 Access& access);

/// Notes what a volatile load or an idle atomic saw, to tell when a warp only waits for others.
void note_poll(const Access& access, Context& context);

}  // namespace warpgrade::vgpu
