#pragma once

// A timing loop does the same work again and again, and only the first few times need be run.
//
// The virtual GPU is deterministic: what a launch or a library's call does depends only on its
// arguments, and on the memory that it touches. So that memory is copied before and after one run.
// When the same arguments next meet the first copy, byte for byte, the second is put in its place.
// Comparing contents means that no copy, kernel or host code has to say what it has changed.

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "vgpu/device/check/profiler.h"
#include "vgpu/device/core/finding_log.h"
#include "vgpu/device/engine/memory_image.h"

namespace warpgrade::vgpu {

/// All that a launch or a library's call does, other than to memory and the log.
struct Effects {
  LaunchResult result;
  uint64_t effort = 0;  ///< in warp instructions, or as many as take that long
  /// False if it depends on or changes anything else, as printf and malloc do.
  bool is_self_contained = true;
  SiteCounters sites;
  uint64_t input_bytes_read = 0;
  std::string reply;
};

class Repeats {
 public:
  Repeats(Memory& memory, FindingLog& log) : memory_(memory), log_(log) {}

  /// Changes memory and the log as the work that `key` describes would, if that is known and
  /// `may_skip` agrees. The effort is then that of doing so.
  std::optional<Effects> replay(const std::string& key,
                                const std::function<bool(const Effects&)>& may_skip);

  /// Does the work, and learns from it.
  Effects run(const std::string& key, const std::function<Effects()>& work);

 private:
  struct Recording {
    MemoryImage before;
    MemoryImage changes;
    std::vector<uint64_t> warnings;  ///< how often it gives each finding of the log
    Effects effects;
  };

  struct Known {
    std::vector<Stretch> stretches;  ///< that its latest run touched
    std::optional<Recording> recording;
    uint64_t runs = 0;  ///< since it was last replayed
    uint64_t used_at = 0;
  };

  bool is_live(const Known& known) const;
  std::optional<MemoryImage> image_before(const std::string& key);
  std::optional<std::vector<uint64_t>> warnings_since(std::vector<uint64_t> counts) const;
  void learn(Known& known, Recording run, bool has_before);
  void make_room();

  Memory& memory_;
  FindingLog& log_;
  std::map<std::string, Known> known_;
  uint64_t uses_ = 0;
};

}  // namespace warpgrade::vgpu
