/* Multiplies input0.raw by input1.raw with matrixMulOnDevice, and writes output.raw. */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "calcul_cuda.h"

static void require(int condition, const char* problem, const char* name) {
  if (condition) return;
  fprintf(stderr, "driver: %s %s\n", problem, name);
  exit(EXIT_FAILURE);
}

static float* new_matrix(int width) {
  float* matrix = (float*)malloc(sizeof(float) * width * width);
  require(matrix != NULL, "no memory for", "a matrix");
  return matrix;
}

static float* read_matrix(const char* name, int* width) {
  FILE* file = fopen(name, "r");
  require(file != NULL, "cannot open", name);
  int rows = 0;
  require(fscanf(file, "%d %d", &rows, width) == 2 && rows == *width && rows > 0,
          "expected the sizes of a square matrix at the start of", name);
  float* matrix = new_matrix(*width);
  for (int i = 0; i < rows * rows; ++i) {
    require(fscanf(file, "%f", &matrix[i]) == 1, "too few numbers in", name);
  }
  fclose(file);
  return matrix;
}

static void write_matrix(const char* name, const float* matrix, int width) {
  FILE* file = fopen(name, "w");
  require(file != NULL, "cannot create", name);
  fprintf(file, "%d %d\n", width, width);
  for (int i = 0; i < width * width; ++i) {
    fprintf(file, "%.9g%c", matrix[i], (i + 1) % width == 0 ? '\n' : ' ');
  }
  require(fclose(file) == 0, "cannot write", name);
}

int main(void) {
  int width = 0;
  int right_width = 0;
  float* left = read_matrix("input0.raw", &width);
  float* right = read_matrix("input1.raw", &right_width);
  require(right_width == width, "input0.raw differs in size from", "input1.raw");

  /* A cell that the function leaves alone must not look like an answer. */
  float* result = new_matrix(width);
  for (int i = 0; i < width * width; ++i) result[i] = NAN;

  matrixMulOnDevice(result, left, right, width);

  write_matrix("output.raw", result, width);
  free(result);
  free(right);
  free(left);
  return EXIT_SUCCESS;
}
