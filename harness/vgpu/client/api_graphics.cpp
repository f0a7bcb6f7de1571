// OpenGL's buffer objects, and CUDA's use of them. A buffer's bytes lie on the host until CUDA
// maps it, and then in device memory for as long as it is registered.

#include <cuda_gl_interop.h>
#include <warpgrade/opengl_buffers.h>

#include <map>
#include <span>
#include <string_view>

#include "base/error.h"
#include "vgpu/client/api.h"

namespace warpgrade::vgpu::host {
namespace {

struct GlBuffer {
  std::vector<char> bytes;
  void* on_device = nullptr;
  bool is_registered = false;
  bool is_mapped = false;
};

struct GlObjects {
  std::map<GLuint, GlBuffer> buffers;
  std::map<GLenum, GLuint> bound;
  GLuint last_name = 0;
};

GlBuffer& gl_buffer(uint64_t name) {
  const auto found = the<GlObjects>().buffers.find(name);
  require(found != the<GlObjects>().buffers.end(),
          "its OpenGL buffer was never made, or has been deleted");
  return found->second;
}

GlBuffer& registered_buffer(uint64_t name) {
  require(gl_buffer(name).is_registered, "its OpenGL buffer is not registered");
  return gl_buffer(name);
}

/// For a call within another. It has made its own finding.
void pass_on(cudaError_t status) {
  if (status != cudaSuccess) throw Refusal{status};
}

void move_to_host(GlBuffer& buffer) {
  void* const memory = std::exchange(buffer.on_device, nullptr);
  if (memory == nullptr) return;
  pass_on(cudaMemcpy(buffer.bytes.data(), memory, buffer.bytes.size(), cudaMemcpyDeviceToHost));
  pass_on(cudaFree(memory));
}

void set_mapped(uint64_t name, bool is_mapped) {
  GlBuffer& buffer = registered_buffer(name);
  if (std::exchange(buffer.is_mapped, is_mapped) == is_mapped) {
    refuse(cudaErrorUnknown,
           is_mapped ? "the buffer is mapped already" : "the buffer is not mapped",
           "Map the buffer before each use by kernels, and unmap it afterwards.");
  }
  // Drawing orders the work of every stream.
  if (!is_mapped) pass_on(cudaDeviceSynchronize());
  if (buffer.on_device != nullptr) return;
  pass_on(cudaMalloc(&buffer.on_device, buffer.bytes.size()));
  pass_on(cudaMemcpy(buffer.on_device, buffer.bytes.data(), buffer.bytes.size(),
                     cudaMemcpyHostToDevice));
}

cudaError_t set_all_mapped(const char* call, int count, cudaGraphicsResource_t* resources,
                           bool is_mapped) {
  return api(call, [&](Call&) {
    require(count > 0 && resources != nullptr, "it has no resources");
    for (cudaGraphicsResource_t each : std::span(resources, count))
      set_mapped(address_of(each), is_mapped);
  });
}

void unregister_buffer(uint64_t name) {
  GlBuffer& buffer = registered_buffer(name);
  buffer.is_registered = buffer.is_mapped = false;
  move_to_host(buffer);
}

/// OpenGL passes over a wrong call, and so do these.
void change_bound_buffer(const char* call, GLenum target, const auto& change) {
  query(call, [&](Call&) {
    const GLuint name = the<GlObjects>().bound[target];
    if (!the<GlObjects>().buffers.contains(name)) return;
    move_to_host(gl_buffer(name));
    change(gl_buffer(name).bytes);
  });
}

void generate_buffers(GLsizei count, GLuint* names) {
  const Entry entry;
  glGenTextures(count, names);
  for (GLsizei i = 0; i < count; ++i) the<GlObjects>().buffers[names[i]];
}

/// One that is registered lives on for CUDA.
void delete_buffers(GLsizei count, const GLuint* names) {
  const Entry entry;
  auto& buffers = the<GlObjects>().buffers;
  for (GLsizei i = 0; i < count; ++i) {
    if (buffers.contains(names[i]) && !buffers[names[i]].is_registered) buffers.erase(names[i]);
  }
}

void bind_buffer(GLenum target, GLuint name) {
  const Entry entry;
  the<GlObjects>().bound[target] = name;
  if (name != 0) the<GlObjects>().buffers[name];
}

void fill_part_of_buffer(GLenum target, GLintptr offset, GLsizeiptr count, const void* data) {
  change_bound_buffer("glBufferSubData", target, [&](std::vector<char>& bytes) {
    if (data != nullptr && offset >= 0 && count >= 0 && count <= std::ssize(bytes) - offset)
      std::copy_n(static_cast<const char*>(data), count, bytes.begin() + offset);
  });
}

void fill_buffer(GLenum target, GLsizeiptr count, const void* data, GLenum /*use*/) {
  if (count < 0) return;
  change_bound_buffer("glBufferData", target,
                      [&](std::vector<char>& bytes) { bytes.assign(count, 0); });
  fill_part_of_buffer(target, 0, count, data);
}

}  // namespace

extern "C" {

void glGenTextures(GLsizei count, GLuint* names) {
  const Entry entry;
  for (GLsizei i = 0; i < count; ++i) names[i] = ++the<GlObjects>().last_name;
}

void glGenBuffers(GLsizei count, GLuint* names) { generate_buffers(count, names); }
void glDeleteBuffers(GLsizei count, const GLuint* names) { delete_buffers(count, names); }
void glBindBuffer(GLenum target, GLuint name) { bind_buffer(target, name); }

void glBufferData(GLenum target, GLsizeiptr bytes, const void* data, GLenum use) {
  fill_buffer(target, bytes, data, use);
}

void glBufferSubData(GLenum target, GLintptr offset, GLsizeiptr bytes, const void* data) {
  fill_part_of_buffer(target, offset, bytes, data);
}

// The program's own variables may have taken the public names.
void (*glXGetProcAddress(const GLubyte* name))() {
  using Function = void (*)();
  const std::map<std::string_view, Function> known{
      {"glGenBuffers", reinterpret_cast<Function>(generate_buffers)},
      {"glDeleteBuffers", reinterpret_cast<Function>(delete_buffers)},
      {"glBindBuffer", reinterpret_cast<Function>(bind_buffer)},
      {"glBufferData", reinterpret_cast<Function>(fill_buffer)},
      {"glBufferSubData", reinterpret_cast<Function>(fill_part_of_buffer)}};
  std::string_view wanted = reinterpret_cast<const char*>(name);
  if (wanted.ends_with("ARB")) wanted.remove_suffix(std::string_view("ARB").size());
  query(__func__, [&](Call&) {
    if (!known.contains(wanted))
      throw Unsupported("the virtual GPU lacks '" + std::string(wanted) + "' (OpenGL)");
  });
  return known.at(wanted);
}

cudaError_t cudaGLSetGLDevice(int device) { return cudaSetDevice(device); }

cudaError_t cudaGLRegisterBufferObject(unsigned buffer) {
  return api(__func__, [&](Call&) { gl_buffer(buffer).is_registered = true; });
}

cudaError_t cudaGLUnregisterBufferObject(unsigned buffer) {
  return api(__func__, [&](Call&) { unregister_buffer(buffer); });
}

cudaError_t cudaGLMapBufferObject(void** pointer, unsigned buffer) {
  return api(__func__, [&](Call&) {
    set_mapped(buffer, true);
    result_at(pointer) = gl_buffer(buffer).on_device;
  });
}

cudaError_t cudaGLUnmapBufferObject(unsigned buffer) {
  return api(__func__, [&](Call&) { set_mapped(buffer, false); });
}

cudaError_t cudaGraphicsGLRegisterBuffer(cudaGraphicsResource_t* resource, unsigned buffer,
                                         unsigned /*flags*/) {
  return api(__func__, [&](Call&) {
    gl_buffer(buffer).is_registered = true;
    result_at(resource) = reinterpret_cast<cudaGraphicsResource_t>(uintptr_t{buffer});
  });
}

cudaError_t cudaGraphicsUnregisterResource(cudaGraphicsResource_t resource) {
  return api(__func__, [&](Call&) { unregister_buffer(address_of(resource)); });
}

cudaError_t cudaGraphicsMapResources(int count, cudaGraphicsResource_t* resources, cudaStream_t) {
  return set_all_mapped(__func__, count, resources, true);
}

cudaError_t cudaGraphicsUnmapResources(int count, cudaGraphicsResource_t* resources, cudaStream_t) {
  return set_all_mapped(__func__, count, resources, false);
}

cudaError_t cudaGraphicsResourceGetMappedPointer(void** pointer, size_t* bytes,
                                                 cudaGraphicsResource_t resource) {
  return api(__func__, [&](Call&) {
    const GlBuffer& buffer = registered_buffer(address_of(resource));
    require(buffer.is_mapped, "the buffer is not mapped");
    result_at(pointer) = buffer.on_device;
    if (bytes != nullptr) *bytes = buffer.bytes.size();
  });
}

}  // extern "C"
}  // namespace warpgrade::vgpu::host
