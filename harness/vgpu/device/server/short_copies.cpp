#include "vgpu/device/server/short_copies.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"

namespace warpgrade::vgpu::server {
namespace {

/// One or two numbers from the front are the usual end of a reduction.
bool counts_elements(const Buffer& from, Range copied) {
  const uint64_t bytes = copied.size();
  return copied.begin == from.address && bytes != 4 && bytes != 8 &&
         (bytes * sizeof(float) == from.size || bytes * sizeof(double) == from.size);
}

bool has_results_from(const Buffer& buffer, uint64_t offset) {
  return std::any_of(buffer.state + offset, buffer.state + buffer.size,
                     [](uint8_t state) { return (state & kByteKernelWritten) != 0; });
}

}  // namespace

void ShortCopies::on_copy_to_host(const Buffer& from, Range copied, const Place& place) {
  if (!counts_elements(from, copied)) {
    suspects_[from.address].reset();
    return;
  }
  if (suspects_.contains(from.address) || !has_results_from(from, copied.size())) return;
  suspects_[from.address] = Finding{
      .kind = Kind::api_error,
      .severity = Severity::warning,
      .place = place,
      .message = fmt::format("this call copies back only the first {} of {}, and the kernels' "
                             "other results stay on the device",
                             counted(copied.size(), "byte"), with_commas(from.size)),
      .hint = "The size is in bytes: the number of elements times sizeof one.",
      .buffer = from.describe()};
}

void ShortCopies::report(FindingLog& log) const {
  for (const auto& [address, finding] : suspects_) {
    if (finding) log.add(*finding);
  }
}

}  // namespace warpgrade::vgpu::server
