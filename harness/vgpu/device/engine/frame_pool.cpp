#include "vgpu/device/engine/frame_pool.h"

#include <algorithm>

namespace warpgrade::vgpu {

Frame& FramePool::take(const Function& function, Frame* caller, Mask lanes) {
  if (spare_.size() <= function.id) spare_.resize(function.id + 1);
  std::vector<Frame*>& spare = spare_[function.id];
  if (spare.empty()) spare.push_back(&create(function));
  Frame& frame = *spare.back();
  spare.pop_back();
  frame.caller = caller;
  frame.inside = lanes;
  frame.depth = caller == nullptr ? 0 : caller->depth + 1;
  frame.stack_offset = caller == nullptr ? 0 : caller->stack_offset + caller->function->frame_bytes;
  uint64_t* addresses = wides(frame.rows.data(), kFrameAddressSlot);
  if (const uint64_t address = kStackOrigin + frame.stack_offset; addresses[0] != address)
    std::fill_n(addresses, kWarpSize, address);
  return frame;
}

void FramePool::give_back_all() {
  for (std::vector<Frame*>& spare : spare_) spare.clear();
  for (Frame& frame : frames_) give_back(frame);
}

Frame& FramePool::create(const Function& function) {
  Frame& frame = frames_.emplace_back(Frame{&function, static_cast<uint32_t>(frames_.size()),
                                            std::vector<Row>(function.row_count)});
  Row* rows = frame.rows.data();
  for (const auto& [slot, width, bits] : function.constants) {
    if (width == Width::predicate) predicate(rows, slot) = bits != 0 ? kAllLanes : 0;
    if (width == Width::word) std::fill_n(words(rows, slot), kWarpSize, bits);
    if (width == Width::wide) std::fill_n(wides(rows, slot), kWarpSize, bits);
  }
  return frame;
}

}  // namespace warpgrade::vgpu
