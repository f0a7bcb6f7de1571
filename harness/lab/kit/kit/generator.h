#pragma once

// A generator makes one case. It is run as
//   PROGRAM INPUT_FOLDER EXPECTED_FOLDER SEED [NAME=VALUE...]

#include <charconv>
#include <ctime>
#include <string>
#include <type_traits>
#include <vector>

#include "params.h"
#include "random.h"

namespace kit {

/// The rows and columns of a matrix, stored row by row. Leave it out for a vector.
struct Shape {
  size_t rows = 0;
  size_t cols = 0;
};

namespace detail {

inline void save(const std::string& path, const std::string& head, const void* body, size_t bytes) {
  FILE* file = std::fopen(path.c_str(), "wb");
  const bool written = file != nullptr &&
                       std::fwrite(head.data(), 1, head.size(), file) == head.size() &&
                       (bytes == 0 || std::fwrite(body, 1, bytes, file) == bytes);
  if (written && std::fclose(file) == 0) return;
  std::perror(path.c_str());
  std::exit(3);  // the machine's fault, not the lab's
}

template <class T>
std::string npy_header(size_t count, Shape shape) {
  const char* kind = std::is_floating_point_v<T> ? "f" : std::is_signed_v<T> ? "i" : "u";
  const std::string sizes = shape.cols == 0
                                ? std::to_string(count) + ","
                                : std::to_string(shape.rows) + ", " + std::to_string(shape.cols);
  std::string header = std::string("\x93NUMPY\x01\0\x76\0", 10) + "{'descr': '" +
                       (sizeof(T) == 1 ? "|" : "<") + kind + std::to_string(sizeof(T)) +
                       "', 'fortran_order': False, 'shape': (" + sizes + "), }";
  header.resize(127, ' ');
  return header + '\n';
}

/// Floats get the fewest digits that read back as the same value.
template <class T>
std::string as_text(const std::vector<T>& values, size_t cols, const char* separator) {
  std::string text;
  char digits[32];
  for (size_t i = 0; i < values.size(); ++i) {
    text.append(digits, std::to_chars(digits, digits + sizeof digits, values[i]).ptr);
    text += cols == 0 || (i + 1) % cols == 0 ? "\n" : separator;
  }
  return text;
}

template <class T>
void save_table(const std::string& path, const std::vector<T>& values, Shape shape) {
  if (shape.cols != 0 && shape.rows * shape.cols != values.size()) {
    fail(path + ": the shape does not match the number of values");
  }
  if (path.ends_with(".npy")) {
    return save(path, npy_header<T>(values.size(), shape), values.data(),
                values.size() * sizeof(T));
  }
  const bool csv = path.ends_with(".csv");
  const std::string sizes = shape.cols == 0
                                ? std::to_string(values.size())
                                : std::to_string(shape.rows) + " " + std::to_string(shape.cols);
  std::string body = as_text(values, shape.cols, csv ? "," : " ");
  // "1,5" could be one number with a decimal comma.
  if (csv && shape.cols == 2 && std::is_floating_point_v<T> && body.find('.') == body.npos) {
    body = as_text(values, shape.cols, ", ");
  }
  save(path, csv ? "" : sizes + "\n", body.data(), body.size());
}

}  // namespace detail

class Generator : public Params {
 public:
  Generator(int argc, char** argv)
      : Params(argv + checked(argc), argv + argc),
        random(case_seed(argv[3])),
        inputs_(argv[1]),
        expected_(argv[2]) {}

  /// Writes numbers as .raw, .csv or .npy, by the name's extension. A case with the parameter
  /// `format: npy` gets .npy whatever the name.
  template <class T>
  void input(const std::string& name, const std::vector<T>& values, Shape shape = {}) const {
    detail::save_table(inputs_ + "/" + table_name(name), values, shape);
  }
  template <class T>
  void expected(const std::string& name, const std::vector<T>& values, Shape shape = {}) const {
    detail::save_table(expected_ + "/" + table_name(name), values, shape);
  }

  /// Writes the bytes as they are.
  void input(const std::string& name, const std::string& bytes) const {
    detail::save(inputs_ + "/" + name, bytes, nullptr, 0);
  }
  void expected(const std::string& name, const std::string& bytes) const {
    detail::save(expected_ + "/" + name, bytes, nullptr, 0);
  }

  /// Returns what `reference` returns. Reports show its time as the CPU reference's.
  /// If it does only a part of the case's work, `scale` is the whole divided by that part.
  template <class Function>
  auto timed(Function reference, double scale = 1) const {
    // The process's CPU clock moves only in whole ticks while it has a limit on CPU time.
    timespec start{}, end{};
    clock_gettime(CLOCK_MONOTONIC, &start);
    auto result = reference();
    clock_gettime(CLOCK_MONOTONIC, &end);
    const double seconds = (end.tv_sec - start.tv_sec) + (end.tv_nsec - start.tv_nsec) / 1e9;
    std::printf("reference-seconds %g\n", scale * seconds);
    return result;
  }

  /// Seeded for this case. Use no other source of randomness.
  Random random;

 private:
  /// Returns the index of the first parameter.
  static int checked(int argc) {
    if (argc < 4) fail("usage: GENERATOR INPUT_FOLDER EXPECTED_FOLDER SEED [NAME=VALUE...]");
    return 4;
  }

  std::string table_name(const std::string& name) const {
    return text("format", "") == "npy" ? name.substr(0, name.rfind('.')) + ".npy" : name;
  }

  std::string inputs_;
  std::string expected_;
};

}  // namespace kit
