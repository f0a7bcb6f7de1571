/* OpenGL's buffer objects as device memory. Its textures are unsupported. */
#pragma once

#include "cuda_runtime.h"
#ifndef __gl_h_
#include "warpgrade/opengl.h"
#endif

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)
cudaError_t cudaGraphicsGLRegisterBuffer(cudaGraphicsResource_t* resource, unsigned buffer,
                                         unsigned flags);

/* The older calls. */
cudaError_t cudaGLSetGLDevice(int device);
cudaError_t cudaGLRegisterBufferObject(unsigned buffer);
cudaError_t cudaGLUnregisterBufferObject(unsigned buffer);
cudaError_t cudaGLMapBufferObject(void** pointer, unsigned buffer);
cudaError_t cudaGLUnmapBufferObject(unsigned buffer);
#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
