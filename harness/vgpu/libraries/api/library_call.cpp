#include "vgpu/libraries/api/library_call.h"

#include <cuda_bf16.h>
#include <library_types.h>

#include <complex>
#include <cstring>

#include "base/error.h"
#include "vgpu/client/capture.h"
#include "vgpu/client/findings.h"
#include "vgpu/client/host_memory.h"
#include "vgpu/protocol/libraries.h"
#include "vgpu/protocol/streams.h"

namespace warpgrade::vgpu::host {
namespace {

using libraries::Element;

template <class T>
T host_value(const void* pointer, int index = 0) {
  T value;
  std::memcpy(static_cast<void*>(&value), static_cast<const T*>(pointer) + index, sizeof value);
  return value;
}

libraries::Factor host_factor(const void* pointer, Element type) {
  if (type == Element::f32) return {host_value<float>(pointer)};
  if (type == Element::f64) return {host_value<double>(pointer)};
  if (type == Element::c32) return {host_value<float>(pointer), host_value<float>(pointer, 1)};
  if (type == Element::c64) return {host_value<double>(pointer), host_value<double>(pointer, 1)};
  if (type == Element::f16) return {__half2float(host_value<__half>(pointer))};
  if (type == Element::s32) return {static_cast<double>(host_value<int32_t>(pointer))};
  throw Unsupported("the virtual GPU lacks scalars of this cudaDataType");
}

}  // namespace

int library_call(const char* name, int on_fault, const std::function<void(Call&)>& body) {
  const cudaError_t runtime_error = last_error;
  int status = 0;
  const cudaError_t error = query(name, [&](Call& call) {
    try {
      body(call);
    } catch (const Rejection& rejection) {
      status = rejection.status;
      report_here({.kind = Kind::api_error,
                   .message = std::string(name) + " failed with " + rejection.status_name + ": " +
                              rejection.reason,
                   .hint = rejection.hint});
    }
  });
  last_error = runtime_error;
  return error != cudaSuccess ? on_fault : status;
}

std::string send(Call& call, cudaStream_t stream, const libraries::Request& request) {
  const protocol::CallLibrary message{call.stream(stream),
                                      {reinterpret_cast<const char*>(&request), sizeof request}};
  if (request.is_immediate()) return call.ask(message);
  if (request.d.home == libraries::Home::reply) {
    require_no_capture(message.stream);
    return call.ask_after(message.stream, message);
  }
  submit_or_capture(call, message);
  return {};
}

void wait_as_freeing_does(Call& call) {
  if (the<Connection>().sticky_error() == cudaSuccess)
    call.ask_after(std::nullopt, protocol::Wait{});
}

libraries::View Operand::matrix(int64_t rows, int64_t columns) const {
  libraries::View view{.address = address_of(pointer),
                       .rows = rows,
                       .columns = columns,
                       .column_step = step,
                       .batch_step = batch_step,
                       .type = type,
                       .home = is_listed ? libraries::Home::listed : libraries::Home::device};
  std::string_view(role).copy(view.role.data(), view.role.size());
  return view;
}

libraries::View Operand::vector(int64_t length) const {
  libraries::View view = matrix(length, 1);
  view.row_step = step;
  view.column_step = 0;
  view.first = step < 0 && length > 0 ? (1 - length) * step : 0;
  return view;
}

libraries::Factor Operand::factor(bool on_device) const {
  if (on_device) return {.stored = vector(1)};
  require_on_host(role, pointer, bytes_of(type));
  return host_factor(pointer, type);
}

Element element_of(int data_type) {
  const auto type = static_cast<Element>(data_type);
  if (bytes_of(type) != 0) return type;
  throw Unsupported("the virtual GPU lacks cudaDataType " + std::to_string(data_type));
}

void require_on_host(const char* role, const void* pointer, uint64_t bytes) {
  const uint64_t address = address_of(pointer);
  const std::string subject = std::string("the library uses ") + role + " on the host, but that ";
  if (kDeviceAddresses.holds(address)) {
    report_here({.kind = Kind::device_pointer_on_host,
                 .message = subject + "is a pointer to device memory",
                 .hint = "Pass the address of a host variable, or set the handle's pointer mode to "
                         "the device."});
    stop();
  }
  if (pointer != nullptr && valid_host_bytes({address, address + bytes}) == bytes) return;
  if (pointer != nullptr && !host_object_near(address)) return;  // Such as managed memory.
  report_here(
      {.kind = pointer == nullptr ? Kind::crash : Kind::out_of_bounds,
       .message = subject + "does not point to the " + bytes_text(bytes) + " that it needs",
       .hint = "Check the pointer, and that its type is the one that the call computes in."});
  stop();
}

extern "C" int __cudaLacks(const char* what) {
  return query(what,
               [&](Call&) { throw Unsupported(std::string("the virtual GPU lacks ") + what); });
}

}  // namespace warpgrade::vgpu::host
