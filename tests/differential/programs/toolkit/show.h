// Prints results in the two kinds of line that ../probe.h describes.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstring>
#include <string>
#include <vector>

#define STATUS(...) printf("%s = %d\n", without_blanks(#__VA_ARGS__).c_str(), (int)(__VA_ARGS__))

inline std::string without_blanks(std::string text) {
  for (size_t at; (at = text.find(' ')) != std::string::npos;) text.erase(at, 1);
  return text;
}

inline uint32_t next_number() {
  static uint32_t state = 2026;
  return (state = state * 1664525 + 1013904223) >> 8;
}

/// Device memory, which starts with small whole numbers, so that sums and products are exact.
template <class T>
struct Array {
  T* at;
  size_t count;

  explicit Array(size_t size, int least = -3, int choices = 7) : count(size) {
    std::vector<T> values(size);
    for (T& value : values) value = T(float(least + int(next_number() % choices)));
    fill(values);
  }
  Array(const std::vector<T>& values) : count(values.size()) { fill(values); }
  Array(const Array&) = delete;
  ~Array() { cudaFree(at); }

  void fill(const std::vector<T>& values) {
    cudaMalloc(&at, count * sizeof(T));
    cudaMemcpy(at, values.data(), count * sizeof(T), cudaMemcpyHostToDevice);
  }
  operator T*() const { return at; }
  template <class Other>
  Other* as() const {
    return reinterpret_cast<Other*>(at);
  }
  std::vector<T> values() const {
    std::vector<T> copy(count);
    cudaMemcpy(copy.data(), at, count * sizeof(T), cudaMemcpyDeviceToHost);
    return copy;
  }
};

template <class T>
void exact(const std::string& name, const std::vector<T>& values) {
  uint64_t hash = 0;
  for (const T& each : values) {
    const double value = (double)each + 0.0;  // The sign of a zero depends on the order of a sum.
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    hash = ((hash ^ hash >> 29) + (bits >> 32 | bits << 32) + 1) * 0x9e3779b97f4a7c15;
  }
  printf("%s = %016llx\n", name.c_str(), (unsigned long long)hash);
}

template <class T>
void exact(const std::string& name, const Array<T>& array) {
  exact(name, array.values());
}

/// Shows up to 24 values, spread over the array.
template <class T>
void close(const std::string& name, const Array<T>& array, double bound) {
  printf("%s ~ %d 2 %g", name.c_str(), int(8 * sizeof(T)), bound);
  const std::vector<T> values = array.values();
  for (size_t i = 0; i < values.size(); i += (values.size() + 23) / 24) {
    unsigned long long bits = 0;
    memcpy(&bits, &values[i], sizeof(T));
    printf(" %llx", bits);
  }
  printf("\n");
}
