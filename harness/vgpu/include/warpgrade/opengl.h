/* OpenGL, GLU and GLUT for a window that nobody sees. It stands for each of their headers.

   Only what cannot change a program's values is here, so drawing does nothing. A name that is not
   here, such as one that reads a picture back, is unsupported. */
#pragma once

#include <stddef.h>
#include <stdlib.h>

typedef void GLvoid;
typedef char GLchar;
typedef signed char GLbyte;
typedef unsigned char GLubyte, GLboolean;
typedef short GLshort;
typedef unsigned short GLushort;
typedef int GLint, GLsizei;
typedef unsigned GLuint, GLenum, GLbitfield;
typedef float GLfloat, GLclampf;
typedef double GLdouble, GLclampd;
typedef ptrdiff_t GLintptr, GLsizeiptr;

#define APIENTRY
#define GLAPIENTRY
#define GL_FALSE 0
#define GL_TRUE 1
#define GL_NO_ERROR 0
#define GL_ARRAY_BUFFER 0x8892
#define GL_ARRAY_BUFFER_ARB GL_ARRAY_BUFFER
#define GL_ELEMENT_ARRAY_BUFFER 0x8893
#define GL_PIXEL_UNPACK_BUFFER 0x88EC
#define GL_PIXEL_UNPACK_BUFFER_ARB GL_PIXEL_UNPACK_BUFFER
#define GLUT_BITMAP_8_BY_13 NULL
#define GLUT_BITMAP_9_BY_15 NULL
#define GLUT_BITMAP_HELVETICA_10 NULL
#define GLUT_BITMAP_HELVETICA_12 NULL
#define GLUT_BITMAP_HELVETICA_18 NULL
#define GLUT_BITMAP_TIMES_ROMAN_10 NULL
#define GLUT_BITMAP_TIMES_ROMAN_24 NULL

/* clang-format off */
enum { GLUT_LEFT_BUTTON, GLUT_MIDDLE_BUTTON, GLUT_RIGHT_BUTTON };
enum { GLUT_DOWN, GLUT_UP };
enum { GLUT_NOT_VISIBLE, GLUT_VISIBLE };
enum { GLUT_ACTION_EXIT, GLUT_ACTION_GLUTMAINLOOP_RETURNS, GLUT_ACTION_CONTINUE_EXECUTION };

/* These need only differ. */
enum {
  GL_2D = 0x10000, GL_AMBIENT, GL_AMBIENT_AND_DIFFUSE, GL_BACK, GL_BGR, GL_BGRA, GL_BLEND, GL_CCW,
  GL_CLAMP, GL_CLAMP_TO_BORDER, GL_CLAMP_TO_EDGE, GL_COLOR_ARRAY, GL_COLOR_BUFFER_BIT,
  GL_COLOR_MATERIAL, GL_CULL_FACE, GL_CW, GL_DECAL, GL_DEPTH_BUFFER_BIT, GL_DEPTH_TEST, GL_DIFFUSE,
  GL_DOUBLE, GL_DYNAMIC_COPY, GL_DYNAMIC_DRAW, GL_DYNAMIC_DRAW_ARB, GL_EMISSION, GL_FILL, GL_FLAT,
  GL_FLOAT, GL_FRONT, GL_FRONT_AND_BACK, GL_INT, GL_LEQUAL, GL_LESS, GL_LIGHT0, GL_LIGHT1,
  GL_LIGHTING, GL_LINE, GL_LINEAR, GL_LINES, GL_LINE_LOOP, GL_LINE_SMOOTH, GL_LINE_STRIP,
  GL_LUMINANCE, GL_MODELVIEW, GL_MODULATE, GL_NEAREST, GL_NICEST, GL_NORMALIZE, GL_NORMAL_ARRAY,
  GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_PACK_ALIGNMENT, GL_PERSPECTIVE_CORRECTION_HINT, GL_POINTS,
  GL_POINT_SMOOTH, GL_POINT_SMOOTH_HINT, GL_POLYGON, GL_POSITION, GL_PROJECTION, GL_QUADS,
  GL_QUAD_STRIP, GL_RED, GL_REPEAT, GL_REPLACE, GL_RGB, GL_RGB8, GL_RGBA, GL_RGBA32F, GL_RGBA8,
  GL_SHININESS, GL_SMOOTH, GL_SPECULAR, GL_SRC_ALPHA, GL_STATIC_DRAW, GL_STENCIL_BUFFER_BIT,
  GL_STREAM_COPY, GL_STREAM_DRAW, GL_STREAM_DRAW_ARB, GL_TEXTURE_2D, GL_TEXTURE_COORD_ARRAY,
  GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, GL_TEXTURE_MAG_FILTER, GL_TEXTURE_MIN_FILTER,
  GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TRIANGLES, GL_TRIANGLE_FAN, GL_TRIANGLE_STRIP,
  GL_UNPACK_ALIGNMENT, GL_UNSIGNED_BYTE, GL_UNSIGNED_INT, GL_UNSIGNED_SHORT, GL_VERTEX_ARRAY,
  GL_ALPHA, GL_ALPHA_TEST, GL_BYTE, GL_CONSTANT_ATTENUATION, GL_DST_ALPHA, GL_FASTEST, GL_LIGHT2,
  GL_LIGHT3, GL_LIGHT_MODEL_AMBIENT, GL_LIGHT_MODEL_LOCAL_VIEWER, GL_LIGHT_MODEL_TWO_SIDE,
  GL_LINEAR_ATTENUATION, GL_LINE_SMOOTH_HINT, GL_MULTISAMPLE, GL_POINT, GL_POLYGON_SMOOTH,
  GL_QUADRATIC_ATTENUATION, GL_SHORT, GL_SPOT_CUTOFF, GL_SPOT_DIRECTION, GL_SPOT_EXPONENT, GL_ZERO,
  GLUT_ACTION_ON_WINDOW_CLOSE, GLUT_ACTIVE_ALT, GLUT_ACTIVE_CTRL, GLUT_ACTIVE_SHIFT, GLUT_ALPHA,
  GLUT_DEPTH, GLUT_DOUBLE, GLUT_ELAPSED_TIME, GLUT_KEY_DOWN, GLUT_KEY_END, GLUT_KEY_F1, GLUT_KEY_F2,
  GLUT_KEY_HOME, GLUT_KEY_LEFT, GLUT_KEY_PAGE_DOWN, GLUT_KEY_PAGE_UP, GLUT_KEY_RIGHT, GLUT_KEY_UP,
  GLUT_MULTISAMPLE, GLUT_RGB, GLUT_RGBA, GLUT_SCREEN_HEIGHT, GLUT_SCREEN_WIDTH, GLUT_SINGLE,
  GLUT_WINDOW_HEIGHT, GLUT_WINDOW_WIDTH
};

#ifdef __cplusplus
#define __WG_IDLE(name) extern "C++" template <class... Values> void name(const Values&...) {}
#else
#define __WG_IDLE(name) static inline void name() {}
#endif
#define __WG_IDLE_FD(name) \
  __WG_IDLE(name##f) __WG_IDLE(name##d) __WG_IDLE(name##fv) __WG_IDLE(name##dv)
#define __WG_IDLE_FDI(name) __WG_IDLE_FD(name) __WG_IDLE(name##i) __WG_IDLE(name##iv)

__WG_IDLE_FDI(glColor3) __WG_IDLE_FDI(glColor4) __WG_IDLE_FDI(glLight) __WG_IDLE_FDI(glMaterial)
__WG_IDLE_FDI(glNormal3) __WG_IDLE_FDI(glPixelStore) __WG_IDLE_FDI(glRasterPos2)
__WG_IDLE_FDI(glRasterPos3) __WG_IDLE_FDI(glRect) __WG_IDLE_FDI(glTexCoord2) __WG_IDLE_FDI(glTexEnv)
__WG_IDLE_FDI(glTexParameter) __WG_IDLE_FDI(glVertex2) __WG_IDLE_FDI(glVertex3)
__WG_IDLE_FD(glLoadMatrix) __WG_IDLE_FD(glMultMatrix) __WG_IDLE_FD(glRotate) __WG_IDLE_FD(glScale)
__WG_IDLE_FD(glTranslate) __WG_IDLE_FDI(glLightModel)
__WG_IDLE(glBegin) __WG_IDLE(glBindTexture) __WG_IDLE(glBlendFunc) __WG_IDLE(glClear)
__WG_IDLE(glClearColor) __WG_IDLE(glClearDepth) __WG_IDLE(glColor3ub) __WG_IDLE(glColor4ub)
__WG_IDLE(glColorMaterial) __WG_IDLE(glColorPointer) __WG_IDLE(glCullFace)
__WG_IDLE(glDeleteTextures) __WG_IDLE(glDepthFunc) __WG_IDLE(glDepthMask) __WG_IDLE(glDisable)
__WG_IDLE(glDisableClientState) __WG_IDLE(glDrawArrays) __WG_IDLE(glDrawBuffer)
__WG_IDLE(glDrawElements) __WG_IDLE(glDrawPixels) __WG_IDLE(glEnable) __WG_IDLE(glEnableClientState)
__WG_IDLE(glEnd) __WG_IDLE(glFinish) __WG_IDLE(glFlush) __WG_IDLE(glFrontFace) __WG_IDLE(glFrustum)
__WG_IDLE(glHint) __WG_IDLE(glLineWidth) __WG_IDLE(glLoadIdentity) __WG_IDLE(glMatrixMode)
__WG_IDLE(glNormalPointer) __WG_IDLE(glOrtho) __WG_IDLE(glPixelZoom) __WG_IDLE(glPointSize)
__WG_IDLE(glPolygonMode) __WG_IDLE(glPopMatrix) __WG_IDLE(glPushMatrix) __WG_IDLE(glShadeModel)
__WG_IDLE(glTexCoordPointer) __WG_IDLE(glTexImage2D) __WG_IDLE(glTexSubImage2D)
__WG_IDLE(glVertexPointer) __WG_IDLE(glViewport)
__WG_IDLE(gluLookAt) __WG_IDLE(gluOrtho2D) __WG_IDLE(gluPerspective)
__WG_IDLE(glutAddMenuEntry) __WG_IDLE(glutAttachMenu) __WG_IDLE(glutBitmapCharacter)
__WG_IDLE(glutBitmapString) __WG_IDLE(glutFullScreen) __WG_IDLE(glutInit)
__WG_IDLE(glutInitDisplayMode) __WG_IDLE(glutInitWindowPosition) __WG_IDLE(glutReportErrors)
__WG_IDLE(glutReshapeWindow) __WG_IDLE(glutSetWindowTitle) __WG_IDLE(glutSolidCube)
__WG_IDLE(glutSolidSphere) __WG_IDLE(glutSolidCone) __WG_IDLE(glutSolidTorus)
__WG_IDLE(glutSolidTeapot) __WG_IDLE(glutWarpPointer)
__WG_IDLE(glutWireCube) __WG_IDLE(glutWireSphere)

/* Nobody types or clicks. */
#define __WG_NEVER_CALLS(name, ...) static inline void name(void (*call)(__VA_ARGS__)) { (void)call; }
__WG_NEVER_CALLS(glutKeyboardFunc, unsigned char, int, int)
__WG_NEVER_CALLS(glutKeyboardUpFunc, unsigned char, int, int)
__WG_NEVER_CALLS(glutSpecialFunc, int, int, int)
__WG_NEVER_CALLS(glutSpecialUpFunc, int, int, int)
__WG_NEVER_CALLS(glutMouseFunc, int, int, int, int)
__WG_NEVER_CALLS(glutMouseWheelFunc, int, int, int, int)
__WG_NEVER_CALLS(glutMotionFunc, int, int)
__WG_NEVER_CALLS(glutPassiveMotionFunc, int, int)
static inline int glutCreateMenu(void (*call)(int)) { return call != NULL; }
static inline int glutGetModifiers(void) { return 0; }

static inline GLenum glGetError(void) { return GL_NO_ERROR; }
static inline const GLubyte* gluErrorString(GLenum error) { (void)error; return (const GLubyte*)"no error"; }

#define __WG_BUFFER_CALLS(X) \
  X(glGenBuffers, GENBUFFERS, (GLsizei count, GLuint* names)) \
  X(glDeleteBuffers, DELETEBUFFERS, (GLsizei count, const GLuint* names)) \
  X(glBindBuffer, BINDBUFFER, (GLenum target, GLuint name)) \
  X(glBufferData, BUFFERDATA, (GLenum target, GLsizeiptr bytes, const void* data, GLenum use)) \
  X(glBufferSubData, BUFFERSUBDATA, (GLenum target, GLintptr offset, GLsizeiptr bytes, const void* data))
#define __WG_POINTER_TYPES(name, NAME, parameters) \
  typedef void (*PFNGL##NAME##PROC) parameters, (*PFNGL##NAME##ARBPROC) parameters;
/* clang-format on */

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)
__WG_BUFFER_CALLS(__WG_POINTER_TYPES)
void (*glXGetProcAddress(const GLubyte* name))(void);
#define glXGetProcAddressARB glXGetProcAddress
void glGenTextures(GLsizei count, GLuint* names);

void glutInitWindowSize(int width, int height);
int glutCreateWindow(const char* title);
void glutDestroyWindow(int window);
int glutGetWindow(void);
int glutGet(GLenum what);
void glutSetOption(GLenum what, int value);
void glutDisplayFunc(void (*call)(void));
void glutIdleFunc(void (*call)(void));
void glutCloseFunc(void (*call)(void));
void glutReshapeFunc(void (*call)(int, int));
void glutVisibilityFunc(void (*call)(int));
void glutTimerFunc(unsigned milliseconds, void (*call)(int), int value);
void glutPostRedisplay(void);
void glutSwapBuffers(void);
void glutMainLoop(void);
void glutLeaveMainLoop(void);
#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
