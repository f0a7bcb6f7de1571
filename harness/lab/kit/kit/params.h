#pragma once

// The kit is what a lab's generator and checker are written with. It is compiled on each machine
// that first uses a lab, so it keeps to light standard headers.

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>

namespace kit {

/// Stops the program. `grade` shows the message as a fault of the lab.
[[noreturn]] inline void fail(const std::string& message) {
  std::fprintf(stderr, "%s\n", message.c_str());
  std::exit(2);
}

/// Other users can read a command line, so `grade` puts a secret case's seed in the environment.
inline uint64_t case_seed(const char* argument) {
  const char* variable = std::getenv("WARPGRADE_CASE_SEED");
  return std::strtoull(variable != nullptr ? variable : argument, nullptr, 10);
}

/// A case's `params`, which arrive as NAME=VALUE arguments.
class Params {
 public:
  Params(char** first, char** last) : first_(first), last_(last) {}

  bool has(const char* name) const { return find(name) != nullptr; }

  std::string text(const char* name) const { return required(name); }
  std::string text(const char* name, const char* fallback) const {
    return has(name) ? required(name) : fallback;
  }

  int64_t integer(const char* name) const {
    char* end = nullptr;
    const int64_t value = std::strtoll(required(name), &end, 10);
    if (*end != '\0') fail(std::string("the parameter '") + name + "' must be a whole number");
    return value;
  }
  int64_t integer(const char* name, int64_t fallback) const {
    return has(name) ? integer(name) : fallback;
  }

  double number(const char* name) const {
    char* end = nullptr;
    const double value = std::strtod(required(name), &end);
    if (*end != '\0') fail(std::string("the parameter '") + name + "' must be a number");
    return value;
  }
  double number(const char* name, double fallback) const {
    return has(name) ? number(name) : fallback;
  }

 private:
  const char* find(const char* name) const {
    const size_t length = std::strlen(name);
    for (char** word = first_; word < last_; ++word) {
      if (std::strncmp(*word, name, length) == 0 && (*word)[length] == '=') {
        return *word + length + 1;
      }
    }
    return nullptr;
  }

  const char* required(const char* name) const {
    const char* value = find(name);
    if (value == nullptr) fail(std::string("the case has no parameter '") + name + "'");
    return value;
  }

  char** first_;
  char** last_;
};

}  // namespace kit
