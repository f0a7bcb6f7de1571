#include <deque>
#include <mutex>

#include "compare/compare.h"
#include "wb/support.h"

namespace warpgrade::wb {
namespace {

/// The shared part outlives wbImage_delete, which makes deleting an image twice harmless.
wb_detail::ImageFields* share_fields(const wb_detail::ImageFields& fields) {
  static std::mutex mutex;
  static auto& all = *new std::deque<wb_detail::ImageFields>;
  const std::lock_guard lock(mutex);
  return &all.emplace_back(fields);
}

float* allocate_samples(int width, int height, int channels) {
  const double samples = static_cast<double>(width) * height * channels;
  const bool possible = std::min({width, height, channels}) >= 0 && samples <= formats::kMaxCells;
  void* data = possible
                   ? std::malloc(std::max<size_t>(1, static_cast<size_t>(samples) * sizeof(float)))
                   : nullptr;
  if (data == nullptr) {
    stop_program(
        wbString("wbImage_new: cannot make an image of ", width, " x ", height, " x ", channels));
  }
  return static_cast<float*>(data);
}

}  // namespace
}  // namespace warpgrade::wb

wbImage_t::wbImage_t(int width, int height, int channels, int colors, float* pixels)
    : ImageFields{width,
                  height,
                  channels,
                  static_cast<int>(int64_t{width} * channels),
                  colors,
                  pixels != nullptr ? pixels : warpgrade::wb::allocate_samples(width, height, channels)},
      as_made_(static_cast<const ImageFields&>(*this)),
      shared_(warpgrade::wb::share_fields(as_made_)) {}

wb_detail::ImageFields* wbImage_t::operator->() const {
  const bool untouched = width == as_made_.width && height == as_made_.height &&
                         channels == as_made_.channels && data == as_made_.data;
  return shared_ != nullptr && untouched ? shared_ : const_cast<wbImage_t*>(this);
}

void wbImage_delete(const wbImage_t& image) {
  wb_detail::ImageFields& fields = *image;
  std::free(fields.data);
  fields.data = nullptr;
}

wbBool wbImage_sameQ(const wbImage_t& left, const wbImage_t& right) {
  using namespace warpgrade;
  return left && right &&
         !compare::compare_images(wb::copy_image("wbImage_sameQ", left),
                                  wb::copy_image("wbImage_sameQ", right));
}
