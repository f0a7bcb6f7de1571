#include <span>

#include "base/error.h"
#include "vgpu/client/api.h"
#include "vgpu/protocol/streams.h"

namespace warpgrade::vgpu::host {

extern "C" {

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* kernel,
                                void** arguments) {
  bool is_cooperative = false;
  const cudaError_t error = api(__func__, [&](Call&) {
    require(config != nullptr && (config->attrs != nullptr || config->numAttrs == 0),
            "its configuration, or the attributes in it, are a null pointer");
    for (const cudaLaunchAttribute& attribute : std::span(config->attrs, config->numAttrs)) {
      is_cooperative |=
          attribute.id == cudaLaunchAttributeCooperative && attribute.val.cooperative != 0;
      const auto& cluster = attribute.val.clusterDim;
      if (attribute.id == cudaLaunchAttributeClusterDimension &&
          cluster.x * cluster.y * cluster.z > 1)
        throw Unsupported("the virtual GPU lacks clusters of blocks");
    }
  });
  if (error != cudaSuccess) return error;
  const auto& [grid, block, shared_bytes, stream, attributes, count] = *config;
  return is_cooperative
             ? cudaLaunchCooperativeKernel(kernel, grid, block, arguments, shared_bytes, stream)
             : cudaLaunchKernel(kernel, grid, block, arguments, shared_bytes, stream);
}

cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaLaunchAttributeID,
                                   const cudaLaunchAttributeValue* value) {
  return api(__func__, [&](Call& call) {
    call.ask(protocol::DescribeStream{call.stream(stream)});
    require(value != nullptr, "its value is a null pointer");
  });
}

cudaError_t cudaCtxResetPersistingL2Cache() {
  return api(__func__, [](Call&) {});
}

}  // extern "C"
}  // namespace warpgrade::vgpu::host
