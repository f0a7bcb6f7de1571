#pragma once

// Spoils what kernels computed, so that a second run can show whether the answer needs it.

#include <cstddef>
#include <string>

#include "vgpu/device/server/settings.h"
#include "vgpu/protocol/range.h"

namespace warpgrade::vgpu::server {

/// The same on every machine, but different for each value and each time, so that a host which
/// adds results up cannot see the changes cancel.
class Spoiler {
 public:
  explicit Spoiler(Spoiling spoiling) : spoiling_(spoiling) {}

  bool is_on() const { return spoiling_ == Spoiling::erase || scrambles(); }
  bool fills_unset() const { return spoiling_ == Spoiling::unset; }
  /// `bytes` are those of `addresses`.
  void spoil(std::byte* bytes, Range addresses);
  /// For bytes that nothing has written.
  void spoil_unset(std::byte* bytes, uint64_t size) const;
  /// What kernels printed.
  void spoil(std::string& text);

 private:
  bool scrambles() const {
    return spoiling_ == Spoiling::scramble || spoiling_ == Spoiling::beyond_recoding;
  }
  uint32_t next_noise();

  Spoiling spoiling_;
  uint64_t state_ = 0;
};

}  // namespace warpgrade::vgpu::server
