#pragma once

// Remembers what has reached the host from the device, so that the answer can be traced: how much
// of it is what kernels computed, and which launches it depends on.

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "vgpu/device/server/provenance.h"

namespace warpgrade::vgpu::server {

class ReturnedData {
 public:
  /// `part` has arrived at `host`. Returns how many of its bytes kernels computed.
  uint64_t add(uint64_t host, const Part& part, const Provenance& provenance);
  /// The host has had a launch's output in some other way.
  void add_step(Step step) { all_sources_.insert(step); }

  /// What the host may have made the bytes of this range from.
  Steps sources_for_upload(Range host) const;

  /// Returns how many of the answer's bytes came from kernels.
  uint64_t trace_answer(uint64_t host, std::span<const std::byte> answer);
  /// Of the last few copies that hold nothing but what kernels computed.
  std::vector<std::string> latest_digests() const;
  /// All that reached the host, unless the answer is exactly some of it.
  const Steps& answer_sources() const { return answer_sources_ ? *answer_sources_ : all_sources_; }

 private:
  struct Copy {
    Range host;
    uint64_t order = 0;
    std::vector<std::byte> bytes;  ///< empty unless kernels computed some
    uint64_t hosts_own = 0;        ///< bytes that no kernel computed, other than zeros
    Steps sources;
  };

  std::vector<const Copy*> latest_first() const;

  std::map<uint64_t, Copy> copies_;  ///< by host address
  uint64_t next_order_ = 0;
  uint64_t bytes_kept_ = 0;
  Steps all_sources_;
  std::optional<Steps> answer_sources_;
};

}  // namespace warpgrade::vgpu::server
