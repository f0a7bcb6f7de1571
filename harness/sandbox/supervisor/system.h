#pragma once

#include <fcntl.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <string>
#include <system_error>

#include "sandbox/descriptor.h"

namespace warpgrade::sandbox {

/// Passes on a system call's result, or throws "`action`: the cause".
template <class Result>
Result checked(Result result, const std::string& action) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), action);
  return result;
}

inline Descriptor open_at(int folder, const char* name) {
  return Descriptor(::openat(folder, name, O_RDONLY | O_CLOEXEC));
}

/// Empty on any error: files in /proc vanish with their process.
inline std::string read_all(const Descriptor& file) {
  std::string contents;
  std::array<char, 4096> chunk;
  ssize_t count = 0;
  while ((count = ::read(file.get(), chunk.data(), chunk.size())) > 0) {
    contents.append(chunk.data(), count);
  }
  return contents;
}

/// Zero if the text lacks the label.
inline uint64_t number_after(const std::string& text, std::string_view label) {
  const size_t at = text.find(label);
  return at == std::string::npos ? 0 : std::strtoull(&text[at + label.size()], nullptr, 10);
}

}  // namespace warpgrade::sandbox
