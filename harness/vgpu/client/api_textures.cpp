// Texture and surface objects.

#include <algorithm>
#include <cstring>
#include <map>

#include "base/error.h"
#include "vgpu/client/arrays.h"
#include "vgpu/libraries/api/library_call.h"
#include "vgpu/protocol/memory.h"
#include "vgpu/protocol/properties.h"

namespace warpgrade::vgpu::host {
namespace {

struct TextureObjects {
  std::map<uint64_t, std::pair<cudaResourceDesc, cudaTextureDesc>> live;
};

Texture texture_over(uint64_t address, const cudaChannelFormatDesc& format, uint64_t pitch,
                     std::array<uint64_t, 3> size) {
  Texture texture{.address = address,
                  .pitch = pitch,
                  .channel = static_cast<Texture::Channel>(format.f),
                  .channel_bytes = static_cast<uint8_t>(format.x / 8),
                  .channels = static_cast<uint8_t>(channels_in(format))};
  require(std::ranges::min(size) > 0 && std::ranges::max(size) <= INT32_MAX,
          "a size is 0, or too large");
  std::ranges::copy(size, texture.size.begin());
  return texture;
}

void require_texture_memory(Call& call, const void* pointer) {
  const auto buffer = call.ask(protocol::FindBuffer{address_of(pointer)});
  require(buffer && !buffer->freed, "the texture's memory is not a live device buffer");
  if (!buffer->on_host &&
      (address_of(pointer) - buffer->range.begin) % device_properties().textureAlignment != 0) {
    refuse(cudaErrorInvalidValue, "the texture's memory is not aligned to textureAlignment",
           "Start it where cudaMalloc's buffer starts, and add the offset to the coordinates.");
  }
}

Texture texture_over(Call& call, const cudaResourceDesc& resource) {
  if (resource.resType == cudaResourceTypeArray) {
    const Array& array = array_named(resource.res.array.array);
    return texture_over(array.address, array.format, array.row_bytes(),
                        {array.extent.width, array.rows(), array.layers()});
  }
  if (resource.resType == cudaResourceTypeLinear) {
    const auto& line = resource.res.linear;
    require_texture_memory(call, line.devPtr);
    return texture_over(address_of(line.devPtr), line.desc, 0,
                        {line.sizeInBytes / (channels_in(line.desc) * line.desc.x / 8), 1, 1});
  }
  require(resource.resType == cudaResourceTypePitch2D, "there is no such type of resource");
  const auto& plane = resource.res.pitch2D;
  require_texture_memory(call, plane.devPtr);
  const Texture texture = texture_over(address_of(plane.devPtr), plane.desc, plane.pitchInBytes,
                                       {plane.width, plane.height, 1});
  if (plane.pitchInBytes % device_properties().texturePitchAlignment != 0 ||
      plane.pitchInBytes < plane.width * texture.texel_bytes()) {
    refuse(cudaErrorInvalidValue,
           "the pitch is less than a row, or not a multiple of texturePitchAlignment",
           "Allocate with cudaMallocPitch, and pass the pitch that it gives. The width counts "
           "elements.");
  }
  return texture;
}

void set_sampling(Texture& texture, const cudaTextureDesc& sampling) {
  if (sampling.sRGB != 0 || sampling.seamlessCubemap != 0)
    throw Unsupported("the virtual GPU lacks sRGB textures and seamless cube maps");
  const bool is_whole = texture.channel != Texture::Channel::real;
  const bool normalises = sampling.readMode == cudaReadModeNormalizedFloat;
  if (normalises && texture.channel_bytes == 4) {
    refuse(cudaErrorInvalidNormSetting,
           "only 8- and 16-bit integers can be read as normalised floats",
           "Use cudaReadModeElementType.");
  }
  if (sampling.filterMode == cudaFilterModeLinear && is_whole && !normalises) {
    refuse(cudaErrorInvalidFilterSetting, "linear filtering needs a texture that gives floats",
           "Use cudaReadModeNormalizedFloat, or cudaFilterModePoint.");
  }
  texture.interpolates = sampling.filterMode == cudaFilterModeLinear ? 1 : 0;
  texture.normalises_coordinates = sampling.normalizedCoords != 0 ? 1 : 0;
  texture.normalises_values = normalises ? 1 : 0;
  std::ranges::transform(sampling.addressMode, texture.edges.begin(),
                         [](int mode) { return static_cast<Texture::Edge>(mode); });
  std::ranges::copy(sampling.borderColor, texture.border.begin());
}

cudaError_t create_object(const char* name, unsigned long long* object,
                          const cudaResourceDesc* resource, const cudaTextureDesc* sampling) {
  return api(name, [&](Call& call) {
    require(resource != nullptr && sampling != nullptr, "a description is a null pointer");
    libraries::Request request{.operation = libraries::Operation::make_texture,
                               .texture = texture_over(call, *resource)};
    set_sampling(request.texture, *sampling);
    send(call, nullptr, request).copy(reinterpret_cast<char*>(&result_at(object)), sizeof *object);
    the<TextureObjects>().live[*object] = {*resource, *sampling};
  });
}

const auto& object_named(unsigned long long object) {
  const auto entry = the<TextureObjects>().live.find(object);
  require(entry != the<TextureObjects>().live.end(),
          "the object was never created, or has been destroyed");
  return entry->second;
}

cudaError_t destroy_object(const char* name, unsigned long long object) {
  return api(name, [&](Call& call) {
    if (object == 0) return;
    object_named(object);
    the<TextureObjects>().live.erase(object);
    // Launches that are still held back may need it.
    the<Backlog>().wait(std::nullopt, [] { return true; });
    send(call, nullptr, {.operation = libraries::Operation::drop_texture, .a = {object}});
  });
}

}  // namespace

extern "C" {

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* texture, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* sampling, const __wg_resource_view*) {
  return create_object(__func__, texture, resource, sampling);
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture) {
  return destroy_object(__func__, texture);
}

cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc* resource,
                                             cudaTextureObject_t texture) {
  return api(__func__, [&](Call&) { result_at(resource) = object_named(texture).first; });
}

cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc* sampling,
                                            cudaTextureObject_t texture) {
  return api(__func__, [&](Call&) { result_at(sampling) = object_named(texture).second; });
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* surface,
                                    const cudaResourceDesc* resource) {
  const cudaTextureDesc plain{};
  return create_object(__func__, surface, resource, &plain);
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface) {
  return destroy_object(__func__, surface);
}

}  // extern "C"
}  // namespace warpgrade::vgpu::host
