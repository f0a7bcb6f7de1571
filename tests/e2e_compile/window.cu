// Animates a buffer of OpenGL's. Its argument says what goes wrong in the second frame.

#define GL_GLEXT_PROTOTYPES
#include "common/GL/glut.h"
#include <cuda_gl_interop.h>

#include <string>

std::string mistake;
cudaGraphicsResource* resource;
int frame = 0;

__global__ void step(int* cells) { cells[threadIdx.x] += 10; }  // overrun

void display() {
  int* cells;
  size_t bytes;
  cudaGraphicsMapResources(1, &resource);
  cudaGraphicsResourceGetMappedPointer((void**)&cells, &bytes, resource);
  const std::string now = ++frame == 2 ? mistake : "";
  step<<<1, bytes / sizeof(int) + (now == "overrun")>>>(cells);
  int last;
  cudaMemcpy(&last, cells + 1, sizeof last, cudaMemcpyDeviceToHost);
  printf("%d ", last);
  cudaGraphicsUnmapResources(1, &resource);
  if (now == "unmap") cudaGraphicsUnmapResources(1, &resource);  // unmap
  if (now == "read") glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &last);  // read
  glDrawPixels(2, 1, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
  glutSwapBuffers();
  while (now == "loop") glutSwapBuffers();  // loop
}

void tick(int) {
  glutPostRedisplay();
  glutTimerFunc(10, tick, 0);
}

int main(int argc, char** argv) {
  mistake = argv[1];
  glutInit(&argc, argv);
  glutCreateWindow("cells");
  const int start[] = {1, 2};
  GLuint buffer;
  glGenBuffers(1, &buffer);
  ((PFNGLBINDBUFFERPROC)glXGetProcAddress((const GLubyte*)"glBindBuffer"))(GL_ARRAY_BUFFER, buffer);
  glBufferData(GL_ARRAY_BUFFER, sizeof start, start, GL_DYNAMIC_DRAW);
  cudaGraphicsGLRegisterBuffer(&resource, buffer, cudaGraphicsMapFlagsNone);
  glutDisplayFunc(display);
  tick(0);
  glutMainLoop();  // nothing
  return 1;
}
