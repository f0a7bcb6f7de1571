#include "vgpu/device/server/shared_pages.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <system_error>

#include "vgpu/device/server/exchange.h"
#include "vgpu/protocol/refusal.h"

namespace warpgrade::vgpu::server {
namespace {

constexpr uint64_t kHighestHostAddress = uint64_t{1} << 48;
constexpr uint64_t kMostBytesViewed = uint64_t{1} << 44;
constexpr size_t kMostViews = 20'000;

int sparse_file() {
  const int file = ::memfd_create("shared", MFD_CLOEXEC | MFD_ALLOW_SEALING);
  if (file < 0 || ::ftruncate(file, kHighestHostAddress) != 0 ||
      ::fcntl(file, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot make shared memory");
  }
  return file;
}

}  // namespace

SharedPages::~SharedPages() {
  for (const View& view : views_) ::munmap(view.bytes, view.pages.size());
  if (file_ >= 0) ::close(file_);
}

int SharedPages::share(Range pages, bool holds_only_buffers) {
  expect(!pages.empty() && pages.end <= kHighestHostAddress &&
             pages == pages.widened_to(::getpagesize()) && !pages.overlaps(kDeviceAddresses),
         "it names pages that cannot be the host's");
  if (file_ < 0) file_ = sparse_file();
  if (view_of(pages) != nullptr) return file_;
  if (views_.size() == kMostViews || bytes_viewed_ + pages.size() > kMostBytesViewed) {
    refuse(cudaErrorMemoryAllocation, "no more host memory can be pinned",
           "Pin a few large buffers once, and use them again.");
  }
  void* bytes = ::mmap(nullptr, pages.size(), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_NORESERVE,
                       file_, static_cast<off_t>(pages.begin));
  if (bytes == MAP_FAILED) throw std::bad_alloc();
  views_.push_back({pages, static_cast<std::byte*>(bytes), holds_only_buffers});
  bytes_viewed_ += pages.size();
  return file_;
}

std::byte* SharedPages::view_of(Range range) const {
  for (const View& view : views_) {
    if (!range.empty() && view.pages.covers(range)) {
      return view.bytes + (range.begin - view.pages.begin);
    }
  }
  return nullptr;
}

bool SharedPages::holds_only_buffers(uint64_t address) const {
  return std::ranges::any_of(views_, [&](const View& view) {
    return view.holds_only_buffers && view.pages.holds(address);
  });
}

std::vector<Range> SharedPages::used_parts(Range range) const {
  std::vector<Range> parts;
  for (auto at = static_cast<off_t>(range.begin); range.holds(at);) {
    const off_t begin = ::lseek(file_, at, SEEK_DATA);
    if (begin < 0 || !range.holds(begin)) break;
    at = std::max(::lseek(file_, begin, SEEK_HOLE), begin + 1);
    parts.push_back(range.within({static_cast<uint64_t>(begin), static_cast<uint64_t>(at)}));
  }
  return parts;
}

void SharedPages::discard(Range range) const {
  const uint64_t page = ::getpagesize();
  const Range whole{(range.begin + page - 1) / page * page, range.end / page * page};
  if (std::byte* bytes = view_of(whole)) ::madvise(bytes, whole.size(), MADV_REMOVE);
}

}  // namespace warpgrade::vgpu::server
