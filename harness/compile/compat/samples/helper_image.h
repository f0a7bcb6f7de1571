/* Comparisons, and files of numbers and of 8-bit images, under the names of NVIDIA's samples. */
#pragma once

#include <assert.h>
#include <math.h>
#include <stdint.h>

#include <algorithm>
#include <fstream>
#include <iostream>
#include <string>
#include <vector>

#include "helper_string.h"

#ifndef MIN
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#endif
#ifndef MAX
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#endif

/* `threshold` is the share of the values that may be further apart than `epsilon`. */
template <class T, class S>
bool compareData(const T* reference, const T* data, unsigned count, S epsilon, float threshold) {
  unsigned apart = 0;
  for (unsigned i = 0; i < count; ++i)
    apart += !(fabsf((float)reference[i] - (float)data[i]) <= epsilon);
  return apart == 0 || apart < count * threshold;
}

inline bool sdkCompareL2fe(const float* reference, const float* data, unsigned count,
                           float epsilon) {
  double error = 0, size = 0;
  for (unsigned i = 0; i < count; ++i) {
    error += ((double)reference[i] - data[i]) * ((double)reference[i] - data[i]);
    size += (double)reference[i] * reference[i];
  }
  return size >= 1e-7 && sqrt(error / size) < epsilon;
}

/* Each reader allocates with malloc if *data is null. */
template <class T>
bool sdkReadFile(const char* name, T** data, unsigned* count, bool = false) {
  std::ifstream file(name);
  if (!file) return false;
  std::vector<T> values;
  for (double value; file >> value;) values.push_back((T)value);
  if (*data && *count != values.size()) return false;
  if (!*data) *data = (T*)malloc(values.size() * sizeof(T));
  *count = values.size();
  std::copy(values.begin(), values.end(), *data);
  return true;
}

template <class T, class S>
bool sdkWriteFile(const char* name, const T* data, unsigned count, S epsilon, bool = false,
                  bool append = false) {
  std::ofstream file(name, append ? std::ios::app : std::ios::out);
  file << "# " << epsilon << '\n';
  for (unsigned i = 0; i < count; ++i) file << data[i] << ' ';
  return !!(file << std::endl);
}

/* Samples as floats run from 0 to 1. */
inline float __wg_full_sample(const float*) { return 255; }
inline float __wg_full_sample(const void*) { return 1; }

/* A file of `stored` channels gives `wanted` for each pixel; a fourth is zero. */
template <class T>
bool __wg_load_image(const char* name, int stored, int wanted, T** data, unsigned* width,
                     unsigned* height) {
  std::ifstream file(name, std::ios::binary);
  std::string word;
  if (!(file >> word) || word != (stored == 1 ? "P5" : "P6")) return false;
  unsigned header[3] = {0, 0, 0};
  for (int i = 0; i < 3; ++i) {
    while ((file >> std::ws).peek() == '#') std::getline(file, word);
    file >> header[i];
  }
  if (!file.ignore()) return false;
  const size_t pixels = (size_t)(*width = header[0]) * (*height = header[1]);
  if (!*data) *data = (T*)malloc(pixels * wanted * sizeof(T));
  for (size_t i = 0; i < pixels * wanted; ++i) {
    (*data)[i] = (int)(i % wanted) < stored ? (T)(file.get() / __wg_full_sample(*data)) : T();
  }
  return !!file;
}

template <class T>
bool __wg_save_image(const char* name, int stored, int given, const T* data, unsigned width,
                     unsigned height) {
  std::ofstream file(name, std::ios::binary);
  file << (stored == 1 ? "P5\n" : "P6\n") << width << '\n' << height << "\n255\n";
  for (size_t i = 0; i < (size_t)width * height * given; ++i) {
    if ((int)(i % given) < stored) file.put((char)(int)(data[i] * __wg_full_sample(data)));
  }
  return !!file.flush();
}

template <class T>
bool sdkLoadPGM(const char* name, T** data, unsigned* width, unsigned* height) {
  return __wg_load_image(name, 1, 1, data, width, height);
}
template <class T>
bool sdkLoadPPM4(const char* name, T** data, unsigned* width, unsigned* height) {
  return __wg_load_image(name, 3, 4, data, width, height);
}
inline bool sdkLoadPPM4ub(const char* name, unsigned char** data, unsigned* width,
                          unsigned* height) {
  return __wg_load_image(name, 3, 4, data, width, height);
}
inline bool sdkLoadPPMub(const char* name, unsigned char** data, unsigned* width,
                         unsigned* height) {
  return __wg_load_image(name, 3, 3, data, width, height);
}
template <class T>
bool sdkSavePGM(const char* name, T* data, unsigned width, unsigned height) {
  return __wg_save_image(name, 1, 1, data, width, height);
}
inline bool sdkSavePPM4ub(const char* name, unsigned char* data, unsigned width, unsigned height) {
  return __wg_save_image(name, 3, 4, data, width, height);
}
