#pragma once

// Where the bytes of device memory came from: which launches they depend on, and whether a kernel
// computed them. A launch that only repeats a buffer that the host supplied, or writes its
// words back unchanged, computes nothing. Comparing contents, and not following values, lets a
// transpose or a sort count although it only moves data.

#include <map>
#include <set>
#include <string>
#include <vector>

#include "model/counters.h"
#include "vgpu/device/core/launch.h"
#include "vgpu/device/server/allocations.h"

namespace warpgrade::vgpu::server {

/// A launch, or a copy from the host of what earlier steps gave it.
using Step = uint32_t;
using Steps = std::set<Step>;

/// A range of one buffer.
struct Part {
  const Buffer* buffer = nullptr;
  Range range;
};

/// From the first byte of these extents to the last. Empty if the kernel has freed the buffer.
Part part_of(const BufferUse& use, std::initializer_list<Extent> extents);

class Provenance {
 public:
  explicit Provenance(bool recoding_is_echo = false) : recoding_is_echo_(recoding_is_echo) {}

  /// Keeps the contents of a buffer that the coming launch may write back unchanged.
  void remember(const Buffer& buffer);

  struct Launched {
    Step step = 0;
    std::vector<Part> computed;
  };
  Launched add_launch(const LaunchResult& result, const Place& place, bool is_listed = true);

  void add_copy(Range to, uint64_t from);
  /// The host, which had these steps' results, has written the range.
  void add_upload(Range to, const Steps& sources);
  void forget(Range range);

  Steps sources_of(Range range) const;
  bool any_computed(Range range) const;
  /// The runs of bytes that a kernel computed.
  std::vector<Range> computed_in(const Part& part) const;

  /// For each step, whether the answer depends on it.
  std::vector<bool> feeding(const Steps& answer) const;
  /// The sizes of the buffers that those launches read, other than what kernels had computed.
  uint64_t bytes_supplied(const Steps& answer) const;
  /// Whether one of those launches wrote a buffer of the host's in a simple disguise.
  bool any_recodes(const Steps& answer) const;
  /// Launches with the same figures are listed once.
  std::vector<LaunchProfile> launches(const Steps& answer) const;

 private:
  static constexpr uint32_t kNoLaunch = UINT32_MAX;

  struct Span {
    uint64_t end = 0;
    Step step = 0;
    bool computed = false;
  };
  struct Node {
    std::vector<Step> inputs;
    uint32_t launch = kNoLaunch;  ///< in launches_
    uint64_t bytes_supplied = 0;
    bool is_upload = false;
    bool recodes = false;
  };

  std::vector<std::pair<uint64_t, Span>> spans_in(Range range) const;
  Step add_step(const Steps& inputs, uint32_t launch);
  uint32_t index_of(LaunchProfile launch);
  std::vector<Part> without_echoes(const Part& written, const std::vector<Part>& read) const;
  bool is_upload(const Part& part) const;
  bool is_recoded(const Part& written, const std::vector<Part>& read) const;

  bool recoding_is_echo_;
  std::map<uint64_t, Span> spans_;  ///< by address
  std::vector<Node> steps_;
  std::vector<LaunchProfile> launches_;
  std::map<std::string, uint32_t> launch_index_;
  std::map<uint64_t, std::vector<std::byte>> remembered_;  ///< by the buffer's address
};

}  // namespace warpgrade::vgpu::server
