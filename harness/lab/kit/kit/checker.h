#pragma once

// A checker judges one output of one case. It is run as
//   PROGRAM FOLDER SEED [NAME=VALUE...]
// where FOLDER holds `answer`, `expected` (if the case has one), `input0`, `input1` and so on.
// `grade` has already read each of them, so text is tidy UTF-8 and numbers are in .npy form.

#include <string>
#include <vector>

#include "params.h"

namespace kit {

/// A vector has one column, and an image one for each sample of a row.
template <class T>
struct Table {
  size_t rows = 0;
  size_t cols = 1;
  std::vector<T> values;
};

namespace detail {

inline std::string load(const std::string& path) {
  FILE* file = std::fopen(path.c_str(), "rb");
  if (file == nullptr) fail("the case has no " + path.substr(path.rfind('/') + 1));
  std::string bytes;
  char chunk[1 << 16];
  while (const size_t count = std::fread(chunk, 1, sizeof chunk, file)) bytes.append(chunk, count);
  std::fclose(file);
  return bytes;
}

template <class Stored, class T>
void convert(const char* bytes, std::vector<T>& values) {
  for (size_t i = 0; i < values.size(); ++i) {
    Stored stored;
    std::memcpy(&stored, bytes + i * sizeof stored, sizeof stored);
    values[i] = static_cast<T>(stored);  // NOLINT(bugprone-signed-char-misuse): int8 is a number
  }
}

template <class T>
Table<T> load_table(const std::string& path) {
  const std::string bytes = load(path);
  if (!bytes.starts_with("\x93NUMPY")) fail(path + " is declared as text, not as numbers");
  Table<T> table;
  size_t channels = 1;
  std::sscanf(&bytes[bytes.find('(', 10)], "(%zu, %zu, %zu", &table.rows, &table.cols, &channels);
  table.cols *= channels;
  table.values.resize(table.rows * table.cols);
  const std::string type = bytes.substr(bytes.find("'descr': '") + 11, 2);
  const char* body = &bytes[bytes.find('\n', 10) + 1];
  if (type == "i1") convert<int8_t>(body, table.values);
  if (type == "u1") convert<uint8_t>(body, table.values);
  if (type == "i2") convert<int16_t>(body, table.values);
  if (type == "u2") convert<uint16_t>(body, table.values);
  if (type == "i4") convert<int32_t>(body, table.values);
  if (type == "u4") convert<uint32_t>(body, table.values);
  if (type == "i8") convert<int64_t>(body, table.values);
  if (type == "u8") convert<uint64_t>(body, table.values);
  if (type == "f4") convert<float>(body, table.values);
  if (type == "f8") convert<double>(body, table.values);
  return table;
}

}  // namespace detail

/// The answer is a student's: check its size before indexing it, and mind NaN.
class Checker : public Params {
 public:
  Checker(int argc, char** argv)
      : Params(argv + checked(argc), argv + argc), seed(case_seed(argv[2])), folder_(argv[1]) {}

  template <class T = double>
  Table<T> answer() const {
    return detail::load_table<T>(folder_ + "/answer");
  }
  template <class T = double>
  Table<T> expected() const {
    return detail::load_table<T>(folder_ + "/expected");
  }
  template <class T = double>
  Table<T> input(int index) const {
    return detail::load_table<T>(folder_ + "/input" + std::to_string(index));
  }

  std::string answer_text() const { return detail::load(folder_ + "/answer"); }
  std::string expected_text() const { return detail::load(folder_ + "/expected"); }
  std::string input_text(int index) const {
    return detail::load(folder_ + "/input" + std::to_string(index));
  }

  /// Return one of these two from main(). The student sees the message.
  static int right(const std::string& message = "") { return say("right", message); }
  static int wrong(const std::string& message) { return say("wrong", message); }

  /// The one that the generator had.
  const uint64_t seed;

 private:
  /// Returns the index of the first parameter.
  static int checked(int argc) {
    if (argc < 3) fail("usage: CHECKER FOLDER SEED [NAME=VALUE...]");
    return 3;
  }

  static int say(const char* verdict, const std::string& message) {
    std::printf("%s\n%s", verdict, message.c_str());
    return 0;
  }

  std::string folder_;
};

}  // namespace kit
