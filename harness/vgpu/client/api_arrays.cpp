// CUDA arrays, and copies to and from them.

#include <algorithm>
#include <map>
#include <utility>

#include "vgpu/client/arrays.h"
#include "vgpu/client/transfer.h"
#include "vgpu/protocol/memory.h"

namespace warpgrade::vgpu::host {
namespace {

struct Arrays {
  std::map<uint64_t, Array> live;  ///< by handle
  uint64_t next = 0x9000;
};

uint64_t texel_bytes(const cudaChannelFormatDesc& format) {
  return channels_in(format) * format.x / 8;
}

cudaError_t allocate_array(const char* name, cudaArray_t* handle,
                           const cudaChannelFormatDesc* format, cudaExtent extent, unsigned flags) {
  return api(name, [&](Call& call) {
    constexpr size_t kLongestSide = 1 << 17;
    result_at(handle) = nullptr;
    require(format != nullptr, "it has no channel format");
    channels_in(*format);
    require(
        extent.width > 0 && std::max({extent.width, extent.height, extent.depth}) <= kLongestSide,
        "its width is 0, or a side is too long; sizes count elements, not bytes");
    Array array{0, *format, extent, flags};
    array.address =
        call.ask(protocol::Allocate{array.row_bytes() * array.rows() * array.layers()}).value;
    *handle = reinterpret_cast<cudaArray_t>(the<Arrays>().next);
    the<Arrays>().live.emplace(the<Arrays>().next++, array);
  });
}

/// Refuses a box that does not fit the array. `at.x` counts bytes.
protocol::Layout layout_in(const Array& array, cudaPos at, const protocol::Box& box) {
  const auto fits = [](uint64_t start, uint64_t length, uint64_t room) {
    return start <= room && length <= room - start;
  };
  if (!fits(at.x, box.width, array.row_bytes()) || !fits(at.y, box.height, array.rows()) ||
      !fits(at.z, box.depth, array.layers())) {
    refuse(cudaErrorInvalidValue,
           "the copy does not fit the array, whose rows have " + bytes_text(array.row_bytes()),
           "An array is allocated in elements. The 2D copies count its width in bytes, and "
           "cudaMemcpy3D counts it in elements.");
  }
  const uint64_t slice = array.row_bytes() * array.rows();
  return {array.address + at.x + at.y * array.row_bytes() + at.z * slice, array.row_bytes(), slice};
}

/// One side of a 2D copy: an array, or else a pointer.
struct CopySide {
  const void* pointer = nullptr;
  size_t pitch = 0;
  std::optional<cudaArray_const_t> array;
  cudaPos at{};

  protocol::Layout layout(const protocol::Box& box) const {
    if (array) return layout_in(array_named(*array), at, box);
    if (box.height > 1 && pitch < box.width) {
      refuse(cudaErrorInvalidPitchValue, "a row is wider than the pitch",
             "Width and pitch are both in bytes.");
    }
    return {address_of(pointer), pitch};
  }
};

CopySide in_array(cudaArray_const_t array, size_t x, size_t y) {
  return {nullptr, 0, array, {x, y, 0}};
}

struct ArrayCopy {
  CopySide to;
  CopySide from;
  protocol::Box box;
  cudaMemcpyKind kind;
  std::optional<cudaStream_t> stream;
  bool is_flat = false;  ///< it runs on from one row of the array to the next
};

protocol::Layout flat_layout(const CopySide& side, uint64_t bytes) {
  if (!side.array) return {address_of(side.pointer)};
  Array line = array_named(*side.array);
  const cudaPos start{side.at.x + side.at.y * line.row_bytes(), 0, 0};
  line.extent = {line.extent.width * line.rows(), 0, 0};
  return layout_in(line, start, {bytes});
}

cudaError_t copy_array(const char* name, const ArrayCopy& copy) {
  return api(name, [&](Call& call) {
    const auto layout = [&](const CopySide& side) {
      return copy.is_flat ? flat_layout(side, copy.box.width) : side.layout(copy.box);
    };
    copy_memory(call, {layout(copy.to), layout(copy.from), copy.box, copy.kind,
                       copy.stream ? std::optional(call.stream(*copy.stream)) : std::nullopt});
  });
}

}  // namespace

uint64_t Array::row_bytes() const { return extent.width * texel_bytes(format); }

const Array& array_named(cudaArray_const_t handle) {
  const auto entry = the<Arrays>().live.find(address_of(handle));
  if (entry != the<Arrays>().live.end()) return entry->second;
  refuse(cudaErrorInvalidResourceHandle, "the array was never allocated, or has been freed",
         "Check what cudaMallocArray returned.");
}

int channels_in(const cudaChannelFormatDesc& format) {
  const int channels = format.y == 0 ? 1 : format.z == 0 ? 2 : 4;
  const std::array bits{format.x, format.y, format.z, format.w};
  const int narrowest = format.f == cudaChannelFormatKindFloat ? 16 : 8;
  if (format.f != cudaChannelFormatKindNone &&
      (format.x == narrowest || format.x == 16 || format.x == 32) &&
      std::ranges::count(bits, format.x) == channels &&
      std::ranges::count(bits, 0) == 4 - channels) {
    return channels;
  }
  refuse(cudaErrorInvalidChannelDescriptor, "no texture has this channel format",
         "A texel has 1, 2 or 4 channels of 8, 16 or 32 bits, so neither float3 nor double.");
}

cudaMemcpy3DParms without_arrays(cudaMemcpy3DParms copy) {
  cudaArray_t either = copy.dstArray != nullptr ? copy.dstArray : copy.srcArray;
  if (either == nullptr) return copy;
  copy.extent.width *= texel_bytes(array_named(either).format);
  const auto resolve = [&](cudaArray_t& handle, cudaPitchedPtr& memory, cudaPos& at) {
    if (handle == nullptr) return;
    require(memory.ptr == nullptr,
            "each side is an array or a pointer; its parameters must start as all zeros");
    const Array& array = array_named(std::exchange(handle, nullptr));
    at.x *= texel_bytes(array.format);
    layout_in(array, at, {copy.extent.width, copy.extent.height, copy.extent.depth});
    memory = {reinterpret_cast<void*>(array.address), array.row_bytes(), array.extent.width,
              array.rows()};
  };
  resolve(copy.dstArray, copy.dstPtr, copy.dstPos);
  resolve(copy.srcArray, copy.srcPtr, copy.srcPos);
  return copy;
}

extern "C" {

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                            cudaChannelFormatKind kind) {
  return {x, y, z, w, kind};
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* format, cudaArray_const_t array) {
  return api(__func__, [&](Call&) { result_at(format) = array_named(array).format; });
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc* format, cudaExtent* extent, unsigned* flags,
                             cudaArray_t array) {
  return api(__func__, [&](Call&) {
    const Array& own = array_named(array);
    if (format != nullptr) *format = own.format;
    if (extent != nullptr) *extent = own.extent;
    if (flags != nullptr) *flags = own.flags;
  });
}

cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* format, size_t width,
                            size_t height, unsigned flags) {
  return allocate_array(__func__, array, format, {width, height, 0}, flags);
}

cudaError_t cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* format,
                              cudaExtent extent, unsigned flags) {
  return allocate_array(__func__, array, format, extent, flags);
}

cudaError_t cudaFreeArray(cudaArray_t array) {
  return api(__func__, [&](Call& call) {
    if (array == nullptr) return;
    call.ask_after(std::nullopt, protocol::Free{array_named(array).address});
    the<Arrays>().live.erase(address_of(array));
  });
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch,
                                size_t width, size_t height, cudaMemcpyKind kind) {
  return copy_array(__func__, {in_array(to, x, y), {from, pitch}, {width, height}, kind});
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t x, size_t y, const void* from,
                                     size_t pitch, size_t width, size_t height, cudaMemcpyKind kind,
                                     cudaStream_t stream) {
  return copy_array(__func__, {in_array(to, x, y), {from, pitch}, {width, height}, kind, stream});
}

cudaError_t cudaMemcpy2DFromArray(void* to, size_t pitch, cudaArray_const_t from, size_t x,
                                  size_t y, size_t width, size_t height, cudaMemcpyKind kind) {
  return copy_array(__func__, {{to, pitch}, in_array(from, x, y), {width, height}, kind});
}

cudaError_t cudaMemcpy2DFromArrayAsync(void* to, size_t pitch, cudaArray_const_t from, size_t x,
                                       size_t y, size_t width, size_t height, cudaMemcpyKind kind,
                                       cudaStream_t stream) {
  return copy_array(__func__, {{to, pitch}, in_array(from, x, y), {width, height}, kind, stream});
}

cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t to, size_t to_x, size_t to_y,
                                     cudaArray_const_t from, size_t from_x, size_t from_y,
                                     size_t width, size_t height, cudaMemcpyKind kind) {
  return copy_array(
      __func__, {in_array(to, to_x, to_y), in_array(from, from_x, from_y), {width, height}, kind});
}

cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t bytes,
                              cudaMemcpyKind kind) {
  return copy_array(__func__, {in_array(to, x, y), {from}, {bytes}, kind, {}, true});
}

cudaError_t cudaMemcpyToArrayAsync(cudaArray_t to, size_t x, size_t y, const void* from,
                                   size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_array(__func__, {in_array(to, x, y), {from}, {bytes}, kind, stream, true});
}

cudaError_t cudaMemcpyFromArray(void* to, cudaArray_const_t from, size_t x, size_t y, size_t bytes,
                                cudaMemcpyKind kind) {
  return copy_array(__func__, {{to}, in_array(from, x, y), {bytes}, kind, {}, true});
}

}  // extern "C"
}  // namespace warpgrade::vgpu::host
