/* For the virtual GPU, whose OpenGL needs no loading. */
#pragma once

#include <warpgrade/opengl_buffers.h>

#define GLEW_OK 0
static GLboolean glewExperimental __attribute__((unused));
static inline GLenum glewInit(void) { return GLEW_OK; }
#define glewGetErrorString gluErrorString
#define glewIsSupported(extensions) GL_TRUE
