#include <algorithm>

#include "vgpu/client/transfer.h"

namespace warpgrade::vgpu::host {
namespace {

using OptionalStream = std::optional<cudaStream_t>;

cudaError_t copy_1d(const char* name, void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                    OptionalStream stream = {}) {
  return api(name, [&](Runtime& state) {
    copy_memory(state, {name, {bytes, 1, 1}, stream}, {to}, {from}, kind);
  });
}

cudaError_t copy_between_devices(const char* name, void* to, int to_device, const void* from,
                                 int from_device, size_t bytes, OptionalStream stream = {}) {
  return api(name, [&](Runtime& state) {
    require_device(to_device);
    require_device(from_device);
    copy_memory(state, {name, {bytes, 1, 1}, stream}, {to}, {from}, cudaMemcpyDeviceToDevice);
  });
}

void require_pitch(cudaError_t code, size_t pitch, size_t width) {
  if (width <= pitch) return;
  refuse(code, "a row of " + bytes_text(width) + " does not fit a pitch of " + bytes_text(pitch),
         "Width and pitch are both in bytes. Use the pitch from cudaMallocPitch for the device, "
         "and the row's own size for the host.");
}

cudaError_t copy_2d(const TransferCall& call, Layout to, Layout from, cudaMemcpyKind kind) {
  return api(call.name, [&](Runtime& state) {
    require_pitch(call.extent.height > 1 ? cudaErrorInvalidPitchValue : cudaErrorInvalidValue,
                  std::min(to.pitch, from.pitch), call.extent.width);
    copy_memory(state, call, to, from, kind);
  });
}

Layout layout_at(const cudaPitchedPtr& memory, const cudaPos& at) {
  const uint64_t slice = memory.pitch * memory.ysize;
  const uint64_t start = address_of(memory.ptr) + at.x + at.y * memory.pitch + at.z * slice;
  return {memory.ptr == nullptr ? nullptr : reinterpret_cast<void*>(start), memory.pitch, slice};
}

cudaError_t copy_3d(const char* name, const cudaMemcpy3DParms* copy, OptionalStream stream = {}) {
  return api(name, [&](Runtime& state) {
    require(copy != nullptr && copy->srcArray == nullptr && copy->dstArray == nullptr,
            "its parameters must start as all zeros");
    require_pitch(cudaErrorInvalidPitchValue, std::min(copy->dstPtr.pitch, copy->srcPtr.pitch),
                  copy->extent.width);
    copy_memory(state, {name, copy->extent, stream}, layout_at(copy->dstPtr, copy->dstPos),
                layout_at(copy->srcPtr, copy->srcPos), copy->kind);
  });
}

cudaError_t fill(const TransferCall& call, Layout to, int value) {
  return api(call.name, [&](Runtime& state) {
    if (call.extent.height > 1) require_pitch(cudaErrorInvalidValue, to.pitch, call.extent.width);
    fill_memory(state, call, to, value);
  });
}

const Variable& variable_named(Runtime& state, const void* symbol) {
  const Variable* variable = state.program.find_variable(symbol);
  if (variable == nullptr) {
    refuse(cudaErrorInvalidSymbol, "the symbol is not a __device__ or __constant__ variable",
           "Pass the variable itself: no & and no quotes. For memory from cudaMalloc, use "
           "cudaMemcpy.");
  }
  return *variable;
}

void* symbol_address(Runtime& state, const void* symbol, size_t offset) {
  const Variable& variable = variable_named(state, symbol);
  return reinterpret_cast<void*>(
      (variable.managed ? variable.host.begin : variable.buffer->address) + offset);
}

void require_symbol_direction(cudaMemcpyKind kind, cudaMemcpyKind usual) {
  if (kind == usual || kind == cudaMemcpyDeviceToDevice || kind == cudaMemcpyDefault) return;
  refuse(cudaErrorInvalidMemcpyDirection, "the direction does not fit the call",
         "Leave the direction out: the default is the usual one.");
}

cudaError_t copy_to_symbol(const TransferCall& call, const void* symbol, size_t offset,
                           const void* from, cudaMemcpyKind kind) {
  return api(call.name, [&](Runtime& state) {
    if (call.extent.width == 0) return;
    void* to = symbol_address(state, symbol, offset);
    require_symbol_direction(kind, cudaMemcpyHostToDevice);
    copy_memory(state, call, {to}, {from}, kind);
  });
}

cudaError_t copy_from_symbol(const TransferCall& call, void* to, const void* symbol, size_t offset,
                             cudaMemcpyKind kind) {
  return api(call.name, [&](Runtime& state) {
    if (call.extent.width == 0) return;
    const void* from = symbol_address(state, symbol, offset);
    require_symbol_direction(kind, cudaMemcpyDeviceToHost);
    copy_memory(state, call, {to}, {from}, kind);
  });
}

}  // namespace

extern "C" {

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return copy_1d(__func__, to, from, bytes, kind);
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return copy_1d(__func__, to, from, bytes, kind, stream);
}

cudaError_t cudaMemcpyPeer(void* to, int to_device, const void* from, int from_device,
                           size_t bytes) {
  return copy_between_devices(__func__, to, to_device, from, from_device, bytes);
}

cudaError_t cudaMemcpyPeerAsync(void* to, int to_device, const void* from, int from_device,
                                size_t bytes, cudaStream_t stream) {
  return copy_between_devices(__func__, to, to_device, from, from_device, bytes, stream);
}

cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                         size_t width, size_t height, cudaMemcpyKind kind) {
  return copy_2d({__func__, {width, height, 1}}, {to, to_pitch}, {from, from_pitch}, kind);
}

cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                              size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
  return copy_2d({__func__, {width, height, 1}, stream}, {to, to_pitch}, {from, from_pitch}, kind);
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* copy) { return copy_3d(__func__, copy); }

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* copy, cudaStream_t stream) {
  return copy_3d(__func__, copy, stream);
}

cudaError_t cudaMemset(void* pointer, int value, size_t bytes) {
  return fill({__func__, {bytes, 1, 1}}, {pointer}, value);
}

cudaError_t cudaMemsetAsync(void* pointer, int value, size_t bytes, cudaStream_t stream) {
  return fill({__func__, {bytes, 1, 1}, stream}, {pointer}, value);
}

cudaError_t cudaMemset2D(void* pointer, size_t pitch, int value, size_t width, size_t height) {
  return fill({__func__, {width, height, 1}}, {pointer, pitch}, value);
}

cudaError_t cudaMemset2DAsync(void* pointer, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
  return fill({__func__, {width, height, 1}, stream}, {pointer, pitch}, value);
}

cudaError_t cudaMemset3D(cudaPitchedPtr pointer, int value, cudaExtent extent) {
  return fill({__func__, extent}, layout_at(pointer, {}), value);
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr pointer, int value, cudaExtent extent,
                              cudaStream_t stream) {
  return fill({__func__, extent, stream}, layout_at(pointer, {}), value);
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset,
                               cudaMemcpyKind kind) {
  return copy_to_symbol({__func__, {bytes, 1, 1}}, symbol, offset, from, kind);
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes,
                                    size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_to_symbol({__func__, {bytes, 1, 1}, stream}, symbol, offset, from, kind);
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset,
                                 cudaMemcpyKind kind) {
  return copy_from_symbol({__func__, {bytes, 1, 1}}, to, symbol, offset, kind);
}

cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_from_symbol({__func__, {bytes, 1, 1}, stream}, to, symbol, offset, kind);
}

cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol) {
  return api(__func__,
             [&](Runtime& state) { result_at(pointer) = symbol_address(state, symbol, 0); });
}

cudaError_t cudaGetSymbolSize(size_t* bytes, const void* symbol) {
  return api(__func__,
             [&](Runtime& state) { result_at(bytes) = variable_named(state, symbol).host.size(); });
}

}  // extern "C"
}  // namespace warpgrade::vgpu::host
