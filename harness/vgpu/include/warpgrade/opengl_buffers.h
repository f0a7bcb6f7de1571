/* The calls for buffer objects. They stand apart, since a program that does not ask for them may
   have pointers of these names, which it fills in itself. */
#pragma once

#include "opengl.h"

#ifdef __cplusplus
extern "C" {
#endif
#define __WG_PROTOTYPE(name, NAME, parameters) void name parameters;
#pragma GCC visibility push(default)
__WG_BUFFER_CALLS(__WG_PROTOTYPE)
#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#define glGenBuffersARB glGenBuffers
#define glDeleteBuffersARB glDeleteBuffers
#define glBindBufferARB glBindBuffer
#define glBufferDataARB glBufferData
