#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace warpgrade::formats {

/// A file's contents without a copy, where it can be mapped. Throws DataError.
class InputFile {
 public:
  explicit InputFile(const std::filesystem::path& path);
  ~InputFile();
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;

  std::string_view contents() const { return mapped_.empty() ? buffer_ : mapped_; }

  /// Copies from `offset` to the end, and lets go of each piece, so that a large file is never
  /// resident twice.
  void copy_tail(size_t offset, char* destination) const;

 private:
  std::string_view mapped_;
  std::string buffer_;
};

}  // namespace warpgrade::formats
