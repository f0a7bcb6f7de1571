#pragma once

#include "show.h"

/// Each thread has its own place, some beyond the edges. `how` picks the function.
__global__ void sample(float* out, cudaTextureObject_t texture, int how, float scale) {
  const int t = threadIdx.x;
  const float x = (t * 0.6131f - 4) * scale, y = (t * 7 % 24 * 0.437f - 2.1f) * scale;
  const float z = (t * 5 % 24 * 0.219f - 1) * scale;
  const auto mixed = [](float4 v) { return v.x + 2 * v.y + 4 * v.z + 8 * v.w; };
  if (how == 0) out[t] = tex1Dfetch<float>(texture, t - 2);
  if (how == 1) out[t] = tex1D<float>(texture, x);
  if (how == 2) out[t] = tex2D<float>(texture, x, y);
  if (how == 3) out[t] = tex3D<float>(texture, x, y, z);
  if (how == 4) out[t] = tex2DLayered<float>(texture, x, y, t % 4);
  if (how == 5) out[t] = mixed(tex2D<float4>(texture, x, y));
  if (how == 6) out[t] = mixed(tex2Dgather<float4>(texture, x, y));
  if (how == 7) out[t] = texCubemap<float>(texture, x - 3, y - 3, 2 * z - 3);
  if (how == 8) out[t] = tex2D<short2>(texture, x, y).y;
}

__global__ void use_surface(float* out, cudaSurfaceObject_t surface, bool writes) {
  const int x = threadIdx.x % 8 - 1, y = threadIdx.x / 8 * 3 - 1;
  if (writes) return surf2Dwrite(float(threadIdx.x), surface, 4 * x, y, cudaBoundaryModeZero);
  out[threadIdx.x] = surf2Dread<float>(surface, 4 * x, y, cudaBoundaryModeClamp) +
                     100 * surf2Dread<float>(surface, 4 * x, y + 1, cudaBoundaryModeZero);
}

template <class Channel>
cudaResourceDesc filled_array(cudaChannelFormatDesc format, cudaExtent extent, unsigned flags = 0,
                              int least = -3, int choices = 7) {
  cudaResourceDesc resource = {};
  cudaMalloc3DArray(&resource.res.array.array, &format, extent, flags);
  const size_t row = extent.width * (format.x + format.y + format.z + format.w) / 8;
  cudaMemcpy3DParms copy = {};
  copy.extent = {extent.width, extent.height ? extent.height : 1, extent.depth ? extent.depth : 1};
  Array<Channel> values(row / sizeof(Channel) * copy.extent.height * copy.extent.depth, least,
                        choices);
  copy.srcPtr = make_cudaPitchedPtr(values.at, row, extent.width, copy.extent.height);
  copy.dstArray = resource.res.array.array;
  copy.kind = cudaMemcpyDeviceToDevice;
  cudaMemcpy3D(&copy);
  cudaDeviceSynchronize();
  return resource;
}

inline cudaTextureDesc sampling(int edge, bool linear, bool normalised, bool as_float = false) {
  cudaTextureDesc description = {};
  for (auto& mode : description.addressMode) mode = (cudaTextureAddressMode)edge;
  description.filterMode = linear ? cudaFilterModeLinear : cudaFilterModePoint;
  description.normalizedCoords = normalised;
  description.readMode = as_float ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
  return description;
}

inline void show_samples(const std::string& name, const cudaResourceDesc& resource,
                         const cudaTextureDesc& description, int how, double bound) {
  Array<float> out(24);
  cudaTextureObject_t texture;
  cudaCreateTextureObject(&texture, &resource, &description, nullptr);
  sample<<<1, 24>>>(out, texture, how, description.normalizedCoords ? 0.2f : 1);
  close(name, out, bound);
  cudaDestroyTextureObject(texture);
}

inline void texture_refusals() {
  const cudaChannelFormatDesc real = cudaCreateChannelDesc<float>();
  const cudaChannelFormatDesc three = cudaCreateChannelDesc<float3>();
  cudaArray_t array;
  float host[64] = {};
  STATUS(cudaMallocArray(&array, &three, 4, 4));
  STATUS(cudaMallocArray(&array, &real, 0, 4));
  cudaResourceDesc floats = filled_array<float>(real, {4, 4, 0});
  cudaResourceDesc ints = filled_array<int>(cudaCreateChannelDesc<int>(), {4, 4, 0});
  array = floats.res.array.array;
  STATUS(cudaMemcpy2DToArray(array, 0, 0, host, 20, 20, 4, cudaMemcpyHostToDevice));
  STATUS(cudaMemcpy2DToArray(array, 0, 1, host, 16, 16, 4, cudaMemcpyHostToDevice));
  STATUS(cudaMemcpy2DToArray(array, 0, 0, host, 4, 16, 4, cudaMemcpyHostToDevice));
  const auto create = [](const cudaResourceDesc& resource, const cudaTextureDesc& description) {
    cudaTextureObject_t texture;
    const cudaError_t status = cudaCreateTextureObject(&texture, &resource, &description, nullptr);
    if (status == cudaSuccess) cudaDestroyTextureObject(texture);
    return status;
  };
  STATUS(create(ints, sampling(1, true, false)));
  STATUS(create(ints, sampling(1, false, false, true)));
  STATUS(create(floats, sampling(1, false, false, true)));
  STATUS(create(cudaResourceDesc{}, sampling(1, false, false)));
  cudaSurfaceObject_t surface;
  STATUS(cudaCreateSurfaceObject(&surface, &floats));
  Array<float> memory(1024);
  cudaResourceDesc other = {cudaResourceTypePitch2D};
  other.res.pitch2D = {memory.at, real, 5, 4, 20};
  STATUS(create(other, sampling(1, false, false)));
  other.res.pitch2D = {memory.at, real, 5, 4, 32};
  STATUS(create(other, sampling(1, false, false)));
  other.resType = cudaResourceTypeLinear;
  other.res.linear = {memory + 1, real, 64};
  STATUS(create(other, sampling(1, false, false)));
  other.res.linear = {host, real, 64};
  STATUS(create(other, sampling(1, false, false)));
  other.res.linear = {memory.at, real, 8192};
  STATUS(create(other, sampling(1, false, false)));
  other.res.linear = {memory.at, real, 64};
  STATUS(create(other, sampling(1, true, true)));
  STATUS(cudaDestroyTextureObject(0));
  cudaFreeArray(array);
  cudaFreeArray(ints.res.array.array);
  cudaGetLastError();
}

inline void textures(bool refusals) {
  if (refusals) return texture_refusals();
  const cudaChannelFormatDesc real = cudaCreateChannelDesc<float>();
  const cudaResourceDesc arrays[] = {
      filled_array<float>(real, {6, 0, 0}),
      filled_array<float>(real, {6, 5, 0}, cudaArraySurfaceLoadStore),
      filled_array<float>(real, {6, 5, 3}),
      filled_array<float>(real, {6, 5, 3}, cudaArrayLayered),
      filled_array<unsigned char>(cudaCreateChannelDesc<uchar4>(), {6, 5, 0}, 0, 0, 256),
      filled_array<float>(real, {6, 5, 0}, cudaArrayTextureGather),
      filled_array<float>(real, {4, 4, 6}, cudaArrayCubemap),
      filled_array<short>(cudaCreateChannelDesc<short2>(), {6, 5, 0}),
      filled_array<__half>(cudaCreateChannelDescHalf(), {6, 5, 0})};
  // Blends of eight texels, and of bytes, are rounded in ways that are not documented.
  const double blend = 0.05;
  for (int mode = 0; mode < 16; ++mode) {
    const cudaTextureDesc each = sampling(mode % 4, mode & 4, mode & 8);
    show_samples("1d-" + std::to_string(mode), arrays[0], each, 1, 0);
    show_samples("2d-" + std::to_string(mode), arrays[1], each, 2, 0);
  }
  show_samples("3d", arrays[2], sampling(0, true, true), 3, blend);
  show_samples("layers", arrays[3], sampling(1, false, false), 4, 0);
  show_samples("bytes", arrays[4], sampling(1, false, false, true), 5, 1e-5);
  show_samples("blended-bytes", arrays[4], sampling(1, true, false, true), 5, blend);
  show_samples("gather", arrays[5], sampling(1, false, false), 6, 0);
  show_samples("cube", arrays[6], sampling(1, false, true), 7, 0);
  show_samples("shorts", arrays[7], sampling(3, false, false), 8, 0);
  cudaTextureDesc bordered = sampling(3, false, false);
  bordered.borderColor[0] = 9;
  show_samples("halves", arrays[8], bordered, 2, 0);

  Array<float> memory(1024), out(24);
  cudaResourceDesc other = {cudaResourceTypeLinear};
  other.res.linear = {memory.at, real, 20 * sizeof(float)};
  show_samples("linear", other, sampling(1, false, false), 0, 0);
  other.resType = cudaResourceTypePitch2D;
  other.res.pitch2D = {memory.at, real, 6, 5, 512};
  show_samples("pitched", other, sampling(1, false, false), 2, 0);

  cudaSurfaceObject_t surface;
  cudaCreateSurfaceObject(&surface, &arrays[1]);
  use_surface<<<1, 24>>>(out, surface, true);
  use_surface<<<1, 24>>>(out, surface, false);
  exact("surface", out);
  cudaDestroySurfaceObject(surface);
  cudaMemcpy2DFromArray(memory, 32, arrays[1].res.array.array, 4, 1, 20, 3,
                        cudaMemcpyDeviceToDevice);
  exact("from-array", memory);
  for (const cudaResourceDesc& each : arrays) cudaFreeArray(each.res.array.array);
}
