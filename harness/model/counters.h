#pragma once

// What the virtual GPU counts. Header only, like finding.h.

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "model/finding.h"

namespace warpgrade {

/// Loads, stores and atomics count threads; requests and branches count warps.
struct Counters {
  uint64_t global_loads = 0;
  uint64_t global_load_bytes = 0;
  uint64_t global_load_requests = 0;
  uint64_t global_load_sectors = 0;         ///< 32-byte sectors that the requests touched
  uint64_t global_load_sectors_needed = 0;  ///< had each request's bytes been adjacent
  uint64_t global_stores = 0;
  uint64_t global_store_bytes = 0;
  uint64_t global_store_requests = 0;
  uint64_t global_store_sectors = 0;
  uint64_t global_store_sectors_needed = 0;
  uint64_t global_atomics = 0;
  uint64_t shared_loads = 0;
  uint64_t shared_stores = 0;
  uint64_t shared_atomics = 0;
  uint64_t bank_conflicts = 0;  ///< passes over shared memory beyond the fewest possible
  uint64_t branches = 0;
  uint64_t divergent_branches = 0;

  bool operator==(const Counters&) const = default;
};

/// Names a field for the channel, the JSON result and labs' rules.
template <class Struct>
struct CountField {
  std::string_view name;
  uint64_t Struct::* member;
};

inline constexpr auto kCounterFields = std::to_array<CountField<Counters>>({
    {"global_loads", &Counters::global_loads},
    {"global_load_bytes", &Counters::global_load_bytes},
    {"global_load_requests", &Counters::global_load_requests},
    {"global_load_sectors", &Counters::global_load_sectors},
    {"global_load_sectors_needed", &Counters::global_load_sectors_needed},
    {"global_stores", &Counters::global_stores},
    {"global_store_bytes", &Counters::global_store_bytes},
    {"global_store_requests", &Counters::global_store_requests},
    {"global_store_sectors", &Counters::global_store_sectors},
    {"global_store_sectors_needed", &Counters::global_store_sectors_needed},
    {"global_atomics", &Counters::global_atomics},
    {"shared_loads", &Counters::shared_loads},
    {"shared_stores", &Counters::shared_stores},
    {"shared_atomics", &Counters::shared_atomics},
    {"bank_conflicts", &Counters::bank_conflicts},
    {"branches", &Counters::branches},
    {"divergent_branches", &Counters::divergent_branches},
});

inline Counters& operator+=(Counters& sum, const Counters& more) {
  for (const auto& field : kCounterFields) sum.*field.member += more.*field.member;
  return sum;
}

struct LineCounters {
  Place place;  ///< no column
  Counters counters;

  bool operator==(const LineCounters&) const = default;
};

/// One kernel, summed over its launches.
struct KernelProfile {
  std::string name;
  uint64_t launches = 0;
  uint64_t blocks = 0;
  uint64_t warps = 0;
  uint64_t threads = 0;
  uint64_t instructions = 0;  ///< one for each instruction that a warp ran
  uint64_t shared_bytes = 0;  ///< the most that one block had
  Counters counters;
  std::vector<LineCounters> lines;

  bool operator==(const KernelProfile&) const = default;
};

/// Data movement over a whole run.
struct Transfers {
  uint64_t bytes_to_device = 0;
  uint64_t bytes_to_host = 0;
  uint64_t bytes_within_device = 0;
  uint64_t copies_to_device = 0;
  uint64_t copies_to_host = 0;
  /// Distinct bytes that came from the host and that a kernel then read.
  uint64_t input_bytes_read = 0;
  /// Bytes that a kernel wrote and that then reached the host.
  uint64_t result_bytes_returned = 0;
  /// Bytes given to wbSolution that still equal what was copied from a buffer that a kernel wrote.
  uint64_t answer_bytes_from_kernels = 0;

  bool operator==(const Transfers&) const = default;
};

inline constexpr auto kTransferFields = std::to_array<CountField<Transfers>>({
    {"bytes_to_device", &Transfers::bytes_to_device},
    {"bytes_to_host", &Transfers::bytes_to_host},
    {"bytes_within_device", &Transfers::bytes_within_device},
    {"copies_to_device", &Transfers::copies_to_device},
    {"copies_to_host", &Transfers::copies_to_host},
    {"input_bytes_read", &Transfers::input_bytes_read},
    {"result_bytes_returned", &Transfers::result_bytes_returned},
    {"answer_bytes_from_kernels", &Transfers::answer_bytes_from_kernels},
});

struct Profile {
  std::vector<KernelProfile> kernels;
  Transfers transfers;

  bool operator==(const Profile&) const = default;
};

}  // namespace warpgrade
