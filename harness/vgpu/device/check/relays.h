#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace warpgrade::vgpu {

/// Chains of signals. A block that reads one signal and then writes another passes the first on.
class Relays {
 public:
  using Locations = std::unordered_set<uint64_t>;

  void clear() { *this = {}; }
  bool empty() const { return writers_.empty(); }
  /// Whether anything has been released to the location.
  bool is_signal(uint64_t location) const { return writers_.contains(location); }

  /// `news` are the signals that the block has read since its last write.
  void on_write(uint64_t block, uint64_t location, const std::vector<uint64_t>& news);
  /// The signals that a read of these locations passes on. Nothing if they are too many to follow.
  std::optional<Locations> behind(std::vector<uint64_t> locations) const;

 private:
  std::unordered_map<uint64_t, std::unordered_set<uint64_t>> writers_;  ///< blocks, by location
  std::unordered_map<uint64_t, std::vector<uint64_t>> heard_;           ///< locations, by block
};

}  // namespace warpgrade::vgpu
