#pragma once

// What the virtual GPU counts. Header only, like finding.h.

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "model/finding.h"

namespace warpgrade {

/// kCounterFields says what each one counts.
struct Counters {
  uint64_t global_loads = 0;
  uint64_t global_load_bytes = 0;
  uint64_t global_load_requests = 0;
  uint64_t global_load_sectors = 0;
  uint64_t global_load_sectors_needed = 0;
  uint64_t global_stores = 0;
  uint64_t global_store_bytes = 0;
  uint64_t global_store_requests = 0;
  uint64_t global_store_sectors = 0;
  uint64_t global_store_sectors_needed = 0;
  uint64_t global_atomics = 0;
  uint64_t shared_loads = 0;
  uint64_t shared_stores = 0;
  uint64_t shared_atomics = 0;
  uint64_t bank_conflicts = 0;
  uint64_t branches = 0;
  uint64_t divergent_branches = 0;
  uint64_t thread_instructions = 0;
  uint64_t busiest_warp_instructions = 0;

  bool operator==(const Counters&) const = default;
};

/// Names a field for the channel, the JSON result, labs' rules and the help.
template <class Struct>
struct CountField {
  std::string_view name;
  uint64_t Struct::* member;
  std::string_view help;
};

inline constexpr auto kCounterFields = std::to_array<CountField<Counters>>({
    {"global_loads", &Counters::global_loads, "Loads from global memory, for each thread"},
    {"global_load_bytes", &Counters::global_load_bytes, "Bytes that those loads read"},
    {"global_load_requests", &Counters::global_load_requests,
     "Loads from global memory, for each warp"},
    {"global_load_sectors", &Counters::global_load_sectors,
     "32-byte sectors that those requests touched"},
    {"global_load_sectors_needed", &Counters::global_load_sectors_needed,
     "Sectors that would do, had each request's bytes been adjacent"},
    {"global_stores", &Counters::global_stores, "Stores to global memory, for each thread"},
    {"global_store_bytes", &Counters::global_store_bytes, "Bytes that those stores wrote"},
    {"global_store_requests", &Counters::global_store_requests,
     "Stores to global memory, for each warp"},
    {"global_store_sectors", &Counters::global_store_sectors,
     "32-byte sectors that those requests touched"},
    {"global_store_sectors_needed", &Counters::global_store_sectors_needed,
     "Sectors that would do, had each request's bytes been adjacent"},
    {"global_atomics", &Counters::global_atomics, "Atomics on global memory, for each thread"},
    {"shared_loads", &Counters::shared_loads, "Loads from shared memory, for each thread"},
    {"shared_stores", &Counters::shared_stores, "Stores to shared memory, for each thread"},
    {"shared_atomics", &Counters::shared_atomics, "Atomics on shared memory, for each thread"},
    {"bank_conflicts", &Counters::bank_conflicts,
     "Passes over shared memory beyond the fewest possible"},
    {"branches", &Counters::branches, "Branches, for each warp"},
    {"divergent_branches", &Counters::divergent_branches, "Branches at which a warp split"},
    {"thread_instructions", &Counters::thread_instructions,
     "Instructions, for each thread; not counted by line"},
    {"busiest_warp_instructions", &Counters::busiest_warp_instructions,
     "The most instructions that one warp of a launch ran; not counted by line"},
});

inline Counters& operator+=(Counters& sum, const Counters& more) {
  for (const auto& field : kCounterFields) sum.*field.member += more.*field.member;
  return sum;
}

struct LineCounters {
  Place place;  ///< no column
  Counters counters;
  /// The line's most wasteful request. Its offsets keep their addresses' remainders by 128.
  std::optional<WarpAccess> worst;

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

/// One launch, or several that had the same figures.
struct LaunchProfile {
  KernelProfile figures;  ///< of a single launch, with no lines
  Place place;
  uint64_t times = 1;
  bool feeds_answer = false;  ///< whether what the host got back depends on it

  bool operator==(const LaunchProfile&) const = default;
};

/// Data movement over a whole run.
struct Transfers {
  uint64_t bytes_to_device = 0;
  uint64_t bytes_to_host = 0;
  uint64_t bytes_within_device = 0;
  uint64_t copies_to_device = 0;
  uint64_t copies_to_host = 0;
  uint64_t input_bytes_read = 0;
  uint64_t result_bytes_returned = 0;
  uint64_t answer_bytes_from_kernels = 0;

  bool operator==(const Transfers&) const = default;
};

inline constexpr auto kTransferFields = std::to_array<CountField<Transfers>>({
    {"bytes_to_device", &Transfers::bytes_to_device, "Bytes copied to the device"},
    {"bytes_to_host", &Transfers::bytes_to_host, "Bytes copied to the host"},
    {"bytes_within_device", &Transfers::bytes_within_device, "Bytes copied within the device"},
    {"copies_to_device", &Transfers::copies_to_device, "Copies to the device"},
    {"copies_to_host", &Transfers::copies_to_host, "Copies to the host"},
    {"input_bytes_read", &Transfers::input_bytes_read,
     "Distinct bytes that came from the host and that a kernel then read"},
    {"result_bytes_returned", &Transfers::result_bytes_returned,
     "Bytes that a kernel wrote and that then reached the host"},
    {"answer_bytes_from_kernels", &Transfers::answer_bytes_from_kernels,
     "Bytes given to wbSolution that still equal what a kernel wrote"},
});

struct Profile {
  std::vector<KernelProfile> kernels;
  Transfers transfers;
  std::vector<LaunchProfile> launches;

  bool operator==(const Profile&) const = default;
};

}  // namespace warpgrade
