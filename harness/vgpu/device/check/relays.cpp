#include "vgpu/device/check/relays.h"

namespace warpgrade::vgpu {

void Relays::on_write(uint64_t block, uint64_t location, const std::vector<uint64_t>& news) {
  writers_[location].insert(block);
  std::vector<uint64_t>& heard = heard_[block];
  heard.insert(heard.end(), news.begin(), news.end());
}

std::optional<Relays::Locations> Relays::behind(std::vector<uint64_t> locations) const {
  constexpr size_t kMostSteps = 1024;
  Locations found;
  size_t steps = 0;
  while (!locations.empty()) {
    const uint64_t location = locations.back();
    locations.pop_back();
    for (const uint64_t block : writers_.at(location)) {
      const std::vector<uint64_t>& heard = heard_.at(block);
      steps += 1 + heard.size();
      if (steps > kMostSteps) return std::nullopt;
      for (const uint64_t each : heard) {
        if (found.insert(each).second) locations.push_back(each);
      }
    }
  }
  return found;
}

}  // namespace warpgrade::vgpu
