#pragma once

// Updates that threads may repeat after each other, or lose, and still come to one result. The
// shape of the code makes that possible, and the values of the run decide it.

#include "vgpu/device/check/data_flow.h"

namespace warpgrade::vgpu {

/// Whether the store's value comes from its own cell, as in `cell = min(cell, x)`. Such a store
/// disturbs no reader when it writes what is there already.
bool rewrites_own_cell(const DataFlow& flow, DataFlow::Index store);

/// Whether it also mixes in a value of the thread's own. Threads that do so in one cell lose each
/// other's updates, even if this input happens to hide that.
bool merges_own_value(const DataFlow& flow, DataFlow::Index store);

/// Whether all that comes of a read is to do to its cell what `write` did, with nothing of the
/// thread's own in it. If doing that twice differs from doing it once, the two writes will differ,
/// and are a race themselves.
bool only_repeats_update(const DataFlow& flow, DataFlow::Index read, DataFlow::Index write);

/// `if (d[u] + w < d[v]) { d[v] = d[u] + w; *changed = 1; }`, in a function that writes nothing but
/// such cells and flags. The flag calls for another round, which makes up for any lost update.
bool is_relaxation(const DataFlow& flow, DataFlow::Index store);

/// Whether a thread can reach the read without coming by the write.
bool may_skip_write(const DataFlow& flow, DataFlow::Index read, DataFlow::Index write);

/// Whether the access comes only after a loop that does nothing but `poll` the same cell.
bool follows_wait(const DataFlow& flow, DataFlow::Index poll, DataFlow::Index access);

}  // namespace warpgrade::vgpu
