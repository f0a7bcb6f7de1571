#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <cstring>

#include "base/error.h"
#include "sandbox/descriptor.h"
#include "sandbox/sandbox.h"

namespace warpgrade::sandbox {
namespace {

[[noreturn]] void fail_to_read(const fs::path& path) {
  throw GraderFailure(fmt::format("cannot read {}: {}", path.string(), std::strerror(errno)));
}

std::string read_bytes(const Descriptor& file, size_t size, const fs::path& path) {
  std::string contents(size, '\0');
  size_t done = 0;
  while (done < size) {
    const ssize_t count = ::read(file.get(), &contents[done], size - done);
    if (count == 0) break;
    if (count < 0 && errno != EINTR) fail_to_read(path);
    if (count > 0) done += count;
  }
  contents.resize(done);
  return contents;
}

}  // namespace

OutputFile read_output_file(const fs::path& folder, const fs::path& name, uint64_t max_bytes) {
  using Status = OutputFile::Status;
  Descriptor current(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!current) fail_to_read(folder);
  struct stat status{};
  for (const fs::path& part : name.lexically_normal()) {
    if (part == ".." || part.is_absolute()) return {Status::not_regular};
    if (::fstatat(current.get(), part.c_str(), &status, AT_SYMLINK_NOFOLLOW) == 0) {
      if (!S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode)) return {Status::not_regular};
      Descriptor next(
          ::openat(current.get(), part.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
      if (next) {
        current = std::move(next);
        continue;
      }
    }
    if (errno == ENOENT || errno == ENOTDIR) return {Status::missing};
    if (errno == EACCES || errno == ELOOP) return {Status::not_regular};
    fail_to_read(folder / name);
  }
  if (::fstat(current.get(), &status) != 0) fail_to_read(folder / name);
  if (!S_ISREG(status.st_mode)) return {Status::not_regular};
  if (over<uint64_t>(status.st_size, max_bytes)) return {Status::too_large};
  return {Status::read, read_bytes(current, status.st_size, folder / name)};
}

}  // namespace warpgrade::sandbox
