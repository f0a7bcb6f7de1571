/* For the virtual GPU, which has no screen. */
#include <warpgrade/opengl.h>

#ifdef GL_GLEXT_PROTOTYPES
#include <warpgrade/opengl_buffers.h>
#endif
