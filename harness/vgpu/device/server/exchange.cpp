#include "vgpu/device/server/exchange.h"

#include <utility>

namespace warpgrade::vgpu::server {

void expect(bool holds, const char* reason) {
  if (!holds) throw channel::Damage{reason};
}

Exchange::Exchange(Link& link, Complete complete)
    : link_(link),
      complete_(std::move(complete)),
      frame_(link.read_frame(protocol::kLongestRequest)),
      fields_(frame_) {
  constexpr size_t kLongestName = 4096;
  fields_(call_);
  expect(call_.function.size() <= kLongestName && call_.place.file.size() <= kLongestName,
         "a name is too long");
  data_left_ = call_.data_bytes;
}

void Exchange::read_data(void* bytes, uint64_t count) {
  expect(count <= data_left_, "its data is too short");
  data_left_ -= count;
  link_.read(bytes, count);
}

void Exchange::fail(protocol::Outcome outcome, uint32_t error) {
  send({.outcome = outcome, .error = error}, {}, {}, -1);
}

void Exchange::send(protocol::Status status, const std::string& fields,
                    const std::function<void(Link&)>& write_data, int descriptor) {
  if (std::exchange(replied_, true)) return;
  read_data(nullptr, data_left_);
  complete_(status);
  channel::Encoder head;
  head(status);
  link_.write_frame(head.bytes() + fields);
  if (write_data) write_data(link_);
  link_.flush(descriptor);
}

}  // namespace warpgrade::vgpu::server
