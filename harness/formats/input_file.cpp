#include "formats/input_file.h"

#include <sys/mman.h>
#include <sys/stat.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

#include "formats/data_file.h"

namespace warpgrade::formats {

InputFile::InputFile(const std::filesystem::path& path) {
  const auto fail = [&] {
    throw DataError(path.string() + ": cannot read it: " + std::strerror(errno));
  };
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "rbe"), std::fclose);
  if (!file) fail();
  struct stat status{};
  if (::fstat(::fileno(file.get()), &status) == 0 && S_ISREG(status.st_mode)) {
    void* start = ::mmap(nullptr, status.st_size, PROT_READ, MAP_PRIVATE, ::fileno(file.get()), 0);
    if (start != MAP_FAILED) {
      mapped_ = {static_cast<const char*>(start), static_cast<size_t>(status.st_size)};
      return;
    }
  }
  std::array<char, 1 << 14> chunk;
  while (const size_t count = std::fread(chunk.data(), 1, chunk.size(), file.get())) {
    buffer_.append(chunk.data(), count);
  }
  if (std::ferror(file.get()) != 0) fail();
}

InputFile::~InputFile() {
  if (!mapped_.empty()) ::munmap(const_cast<char*>(mapped_.data()), mapped_.size());
}

void InputFile::copy_tail(size_t offset, char* destination) const {
  constexpr size_t kPieceBytes = 16 << 20;
  for (size_t start = 0; start < contents().size(); start += kPieceBytes) {
    const std::string_view piece = contents().substr(start, kPieceBytes);
    const size_t skipped = std::min(offset - std::min(offset, start), piece.size());
    destination += piece.copy(destination, piece.size(), skipped);
    if (!mapped_.empty()) ::madvise(const_cast<char*>(piece.data()), piece.size(), MADV_DONTNEED);
  }
}

}  // namespace warpgrade::formats
