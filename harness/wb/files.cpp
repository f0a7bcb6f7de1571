// Paths and plain files, for dataset generators.

#include <filesystem>

#include "base/text.h"
#include "wb/support.h"

char* wb_detail::tidy_path(const char* path) {
  std::string tidy = path;
  tidy.erase(
      std::unique(tidy.begin(), tidy.end(), [](char a, char b) { return a == '/' && b == '/'; }),
      tidy.end());
  return ::strdup(tidy.c_str());
}

char* wbDirectory_current() { return ::getcwd(nullptr, 0); }

char* wbDirectory_name(const char* path) {
  const std::filesystem::path parent = std::filesystem::path(path).parent_path();
  return ::strdup(parent.empty() ? "." : parent.c_str());
}

const char* wbDirectory_create(const char* path) {
  std::error_code error;
  std::filesystem::create_directories(path, error);
  if (error) warpgrade::wb::stop_program(wbString(path, ": cannot create it: ", error.message()));
  return path;
}

wbFile_t wbFile_open(const char* path, const char* mode) { return std::fopen(path, mode); }

void wbFile_close(wbFile_t file) {
  if (file != nullptr) std::fclose(file);
}

void wbFile_rewind(wbFile_t file) { std::fseek(file, 0, SEEK_SET); }

size_t wbFile_size(wbFile_t file) {
  struct stat status{};
  std::fflush(file);
  return ::fstat(::fileno(file), &status) == 0 ? status.st_size : 0;
}

char* wbFile_read(wbFile_t file, size_t size, size_t count) {
  auto* bytes = static_cast<char*>(std::calloc(size * count + 1, 1));
  if (bytes != nullptr && std::fread(bytes, 1, size * count, file) > 0) return bytes;
  std::free(bytes);
  return nullptr;
}

char* wbFile_read(wbFile_t file) { return wbFile_read(file, wbFile_size(file)); }

char* wbFile_readLine(wbFile_t file) {
  char* line = nullptr;
  size_t capacity = 0;
  if (::getline(&line, &capacity, file) >= 0) return line;
  std::free(line);
  return nullptr;
}

void wbFile_write(wbFile_t file, const void* data, size_t size, size_t count) {
  if (size > 0 && std::fwrite(data, size, count, file) != count) {
    warpgrade::wb::stop_program(wbString("wbFile_write: ", ::strerror(errno)));
  }
}

wbBool wbFile_existsQ(const char* path) { return path != nullptr && ::access(path, F_OK) == 0; }

char* wbFile_extension(const char* path) {
  const std::string extension =
      warpgrade::to_lower(std::filesystem::path(path).extension().string());
  return ::strdup(extension.c_str() + (extension.empty() ? 0 : 1));
}
