#pragma once

#include <array>
#include <unordered_map>

#include "vgpu/device/core/observer.h"

namespace warpgrade::vgpu {

/// A checker's T for each buffer that a launch touches. An instruction mostly keeps to one buffer,
/// so finding it seldom takes a search.
template <class T>
class PerBuffer {
 public:
  T& operator[](const Access& access) {
    Recent& recent = recent_[access.instruction->site % recent_.size()];
    if (recent.buffer != access.region.buffer) [[unlikely]]
      look_up(recent, access.region.buffer);
    return *recent.value;
  }

  const T* find(const Buffer* buffer) const {
    const auto entry = values_.find(buffer);
    return entry == values_.end() ? nullptr : &entry->second;
  }

  void clear() {
    values_.clear();
    recent_ = {};
  }

  auto begin() { return values_.begin(); }
  auto end() { return values_.end(); }

 private:
  struct Recent {
    const Buffer* buffer = nullptr;
    T* value = nullptr;
  };

  [[gnu::noinline]] void look_up(Recent& recent, const Buffer* buffer) {
    recent = {buffer, &values_[buffer]};
  }

  std::unordered_map<const Buffer*, T> values_;
  std::array<Recent, 64> recent_{};
};

}  // namespace warpgrade::vgpu
