#pragma once

#include <stdexcept>

#include "base/error.h"
#include "base/text.h"
#include "vgpu/device/engine/device.h"

namespace warpgrade::fuzz {

/// Any text loads or is refused as Unsupported. Returns how many of its kernels were found.
inline int check_ptx(std::string_view text) {
  vgpu::FindingLog log;
  vgpu::Device device(log);
  int kernels = 0;
  try {
    const int unit = device.load(text);
    const std::vector<std::string_view> words = split_words(text);
    for (size_t i = 1; i < words.size(); ++i) {
      if (words[i - 1] != ".entry") continue;
      const std::string_view symbol = words[i].substr(0, words[i].find('('));
      kernels += device.find_kernel(unit, symbol) != nullptr ? 1 : 0;
    }
  } catch (const Unsupported& refusal) {
    if (*refusal.what() == '\0') throw std::logic_error("a refusal gives no reason");
  }
  return kernels;
}

}  // namespace warpgrade::fuzz
