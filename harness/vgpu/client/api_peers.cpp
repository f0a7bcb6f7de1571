// One device's access to another's memory. Any two devices here can be peers.

#include "vgpu/client/api.h"
#include "vgpu/protocol/memory.h"

namespace warpgrade::vgpu::host {
namespace {

/// Returns whether the current device had access before.
bool allow_peer(Call& call, int peer, bool allowed) {
  require_device(peer);
  const auto owner = static_cast<uint32_t>(peer);
  if (allowed && owner == current_device) {
    refuse(cudaErrorPeerAccessUnsupported, "device " + std::to_string(peer) + " is the current one",
           "Call cudaSetDevice for the device that needs access, and name the other here.");
  }
  return call.ask_after(std::nullopt, protocol::AllowPeer{current_device, owner, false, allowed});
}

/// Programs enable and disable access without keeping track, and pass over these two errors.
[[noreturn]] void refuse_harmlessly(cudaError_t code, const char* reason) {
  throw Refusal{code, Finding{.kind = Kind::api_error,
                              .severity = Severity::warning,
                              .message = reason,
                              .hint = "Enable access once for each device and each of its peers, "
                                      "and disable it at most once."}};
}

}  // namespace

extern "C" {

cudaError_t cudaDeviceCanAccessPeer(int* can, int device, int peer) {
  return query(__func__, [&](Call&) {
    require_device(device);
    require_device(peer);
    result_at(can) = device != peer ? 1 : 0;
  });
}

cudaError_t cudaDeviceGetP2PAttribute(int* value, cudaDeviceP2PAttr attribute, int device,
                                      int peer) {
  return query(__func__, [&](Call&) {
    require_device(device);
    require_device(peer);
    if (device == peer)
      refuse(cudaErrorInvalidDevice, "the two devices are the same", "Skip that pair.");
    require(attribute >= cudaDevP2PAttrPerformanceRank &&
                attribute <= cudaDevP2PAttrCudaArrayAccessSupported,
            "there is no such attribute");
    result_at(value) = attribute == cudaDevP2PAttrPerformanceRank ? 0 : 1;
  });
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags) {
  return api(__func__, [&](Call& call) {
    require(flags == 0, "the flags must be 0");
    if (allow_peer(call, peer, true))
      refuse_harmlessly(cudaErrorPeerAccessAlreadyEnabled, "peer access is on already");
  });
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) {
  return api(__func__, [&](Call& call) {
    if (!allow_peer(call, peer, false))
      refuse_harmlessly(cudaErrorPeerAccessNotEnabled, "peer access is not on");
  });
}

}  // extern "C"
}  // namespace warpgrade::vgpu::host
