/* The calls that programs know from the helper_gl.h of NVIDIA's samples. */
#pragma once

#include <GL/glew.h>
#include <stdlib.h>

#include <string>

inline int isGLVersionSupported(unsigned, unsigned) { return 1; }
inline int areGLExtensionsSupported(const std::string&) { return 1; }
inline bool sdkCheckErrorGL(const char*, int) { return glGetError() == GL_NO_ERROR; }

#define SDK_CHECK_ERROR_GL() \
  if (!sdkCheckErrorGL(__FILE__, __LINE__)) exit(EXIT_FAILURE);
