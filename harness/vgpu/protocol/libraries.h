#pragma once

#include "vgpu/protocol/envelope.h"

namespace warpgrade::vgpu::protocol {

/// A call of cuBLAS or its like, or the making of a texture object.
struct CallLibrary {
  static constexpr const char* kName = "call-library";
  using Reply = std::string;
  uint64_t stream = 0;
  std::string request;  ///< the bytes of a libraries::Request
  void fields(auto& io) { io(stream, request); }
};

}  // namespace warpgrade::vgpu::protocol
