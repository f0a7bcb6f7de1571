#include <algorithm>
#include <climits>
#include <cstdio>

#include "vgpu/client/arrays.h"
#include "vgpu/client/capture.h"
#include "vgpu/client/findings.h"
#include "vgpu/client/transfer.h"
#include "vgpu/protocol/kernels.h"

namespace warpgrade::vgpu::host {
namespace {

/// None for a call that is not named Async.
using OptionalStream = std::optional<cudaStream_t>;

struct TransferCall {
  const char* name = nullptr;
  cudaExtent extent{};  ///< the width is in bytes
  OptionalStream stream;

  protocol::Box box() const { return {extent.width, extent.height, extent.depth}; }
  std::optional<uint64_t> stream_in(Call& call) const {
    return stream ? std::optional(call.stream(*stream)) : std::nullopt;
  }
};

/// One side of a transfer, as the API has it.
struct Rows {
  const void* start = nullptr;
  uint64_t pitch = 0;
  uint64_t slice_pitch = 0;

  protocol::Layout layout() const { return {address_of(start), pitch, slice_pitch}; }
};

void copy_rows(Call& call, const TransferCall& transfer, Rows to, Rows from, cudaMemcpyKind kind) {
  copy_memory(call, {to.layout(), from.layout(), transfer.box(), kind, transfer.stream_in(call)});
}

cudaError_t copy_1d(const char* name, void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                    OptionalStream stream = {}) {
  return api(name, [&](Call& call) {
    copy_rows(call, {name, {bytes, 1, 1}, stream}, {to}, {from}, kind);
  });
}

cudaError_t copy_between_devices(const char* name, void* to, int to_device, const void* from,
                                 int from_device, size_t bytes, OptionalStream stream = {}) {
  return api(name, [&](Call& call) {
    require_device(to_device);
    require_device(from_device);
    copy_rows(call, {name, {bytes, 1, 1}, stream}, {to}, {from}, cudaMemcpyDeviceToDevice);
  });
}

void require_pitch(cudaError_t code, size_t pitch, size_t width) {
  if (width <= pitch) return;
  refuse(code, "a row of " + bytes_text(width) + " does not fit a pitch of " + bytes_text(pitch),
         "Width and pitch are both in bytes. Use the pitch from cudaMallocPitch for the device, "
         "and the row's own size for the host.");
}

cudaError_t copy_2d(const TransferCall& transfer, Rows to, Rows from, cudaMemcpyKind kind) {
  return api(transfer.name, [&](Call& call) {
    require_pitch(transfer.extent.height > 1 ? cudaErrorInvalidPitchValue : cudaErrorInvalidValue,
                  std::min(to.pitch, from.pitch), transfer.extent.width);
    copy_rows(call, transfer, to, from, kind);
  });
}

Rows rows_at(const cudaPitchedPtr& memory, const cudaPos& at) {
  const uint64_t slice = memory.pitch * memory.ysize;
  const uint64_t start = address_of(memory.ptr) + at.x + at.y * memory.pitch + at.z * slice;
  return {memory.ptr == nullptr ? nullptr : reinterpret_cast<void*>(start), memory.pitch, slice};
}

cudaError_t copy_3d(const char* name, const cudaMemcpy3DParms* given, OptionalStream stream = {}) {
  return api(name, [&](Call& call) {
    require(given != nullptr, "it has no parameters");
    const cudaMemcpy3DParms copy = without_arrays(*given);
    require_pitch(cudaErrorInvalidPitchValue, std::min(copy.dstPtr.pitch, copy.srcPtr.pitch),
                  copy.extent.width);
    copy_rows(call, {name, copy.extent, stream}, rows_at(copy.dstPtr, copy.dstPos),
              rows_at(copy.srcPtr, copy.srcPos), copy.kind);
  });
}

void warn_of_fill_value(const std::string& value) {
  report_here({.kind = Kind::api_error,
               .severity = Severity::warning,
               .message = "cudaMemset fills each byte, so no element becomes " + value,
               .hint =
                   "It suits 0, and -1 for integers. For any other value, use a kernel or copy a "
                   "filled array from the host."});
}

/// 0x3f3f3f3f is a well-known way to say which byte is meant.
void warn_unless_bytes_repeat(int value) {
  const auto word = static_cast<uint32_t>(value);
  if (word != (word & UINT8_MAX) * 0x0101'0101U) warn_of_fill_value(std::to_string(value));
}

cudaError_t fill(const TransferCall& transfer, Rows to, int value) {
  return api(transfer.name, [&](Call& call) {
    if (transfer.extent.height > 1)
      require_pitch(cudaErrorInvalidValue, to.pitch, transfer.extent.width);
    if (transfer.extent.width > 0 && (value < -UINT8_MAX || value > UINT8_MAX))
      warn_unless_bytes_repeat(value);
    const protocol::Fill request{to.layout(), transfer.box(), static_cast<uint8_t>(value),
                                 transfer.stream_in(call)};
    if (request.stream || kDeviceAddresses.holds(request.to.start))
      return submit_or_capture(call, request);
    call.ask_after(0, request);
  });
}

Range variable_named(Call& call, const void* symbol) {
  return call.ask(protocol::FindVariable{address_of(symbol)});
}

void* symbol_address(Call& call, const void* symbol, size_t offset) {
  return reinterpret_cast<void*>(variable_named(call, symbol).begin + offset);
}

void require_symbol_direction(cudaMemcpyKind kind, cudaMemcpyKind usual) {
  if (kind == usual || kind == cudaMemcpyDeviceToDevice || kind == cudaMemcpyDefault) return;
  refuse(cudaErrorInvalidMemcpyDirection, "the direction does not fit the call",
         "Leave the direction out: the default is the usual one.");
}

cudaError_t copy_to_symbol(const TransferCall& transfer, const void* symbol, size_t offset,
                           const void* from, cudaMemcpyKind kind) {
  return api(transfer.name, [&](Call& call) {
    if (transfer.extent.width == 0) return;
    void* to = symbol_address(call, symbol, offset);
    require_symbol_direction(kind, cudaMemcpyHostToDevice);
    copy_rows(call, transfer, {to}, {from}, kind);
  });
}

cudaError_t copy_from_symbol(const TransferCall& transfer, void* to, const void* symbol,
                             size_t offset, cudaMemcpyKind kind) {
  return api(transfer.name, [&](Call& call) {
    if (transfer.extent.width == 0) return;
    const void* from = symbol_address(call, symbol, offset);
    require_symbol_direction(kind, cudaMemcpyDeviceToHost);
    copy_rows(call, transfer, {to}, {from}, kind);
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

int __cudaFillValue(double value) {
  const Entry entry;
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), "%g", value);
  if (value != 0) warn_of_fill_value(text.data());
  return static_cast<int>(std::clamp<double>(value, INT_MIN, INT_MAX));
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
  return fill({__func__, extent}, rows_at(pointer, {}), value);
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr pointer, int value, cudaExtent extent,
                              cudaStream_t stream) {
  return fill({__func__, extent, stream}, rows_at(pointer, {}), value);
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
  return api(__func__, [&](Call& call) { result_at(pointer) = symbol_address(call, symbol, 0); });
}

cudaError_t cudaGetSymbolSize(size_t* bytes, const void* symbol) {
  return api(__func__, [&](Call& call) { result_at(bytes) = variable_named(call, symbol).size(); });
}

}  // extern "C"
}  // namespace warpgrade::vgpu::host
