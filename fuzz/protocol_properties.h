#pragma once

// Whatever a program sends, its device neither crashes, hangs nor fails. Random bytes would stop at
// the first field, so they serve as choices: of a request, and of a likely or extreme value for
// each of its fields.

#include "served_device.h"
#include "vgpu/libraries/request.h"
#include "vgpu/protocol/libraries.h"
#include "vgpu/protocol/streams.h"

namespace warpgrade::fuzz {

class RequestMaker {
 public:
  RequestMaker(std::string_view choices, ServedDevice& device)
      : choices_(choices), device_(device) {
    namespace protocol = vgpu::protocol;
    addresses_.push_back(device.ask(protocol::Allocate{256}).value);
    addresses_.push_back(device.ask(protocol::Allocate{4096}).value);
    if (choose(2) == 0) return;
    device.ask(protocol::SharePages{{kHost, kHost + (1 << 16)}, true});
    device.ask(protocol::OpenToKernels{{kHost, kHost + 256}, protocol::HostMemory::managed});
  }

  bool has_choices() const { return !choices_.empty(); }

  void send_one() {
    using namespace vgpu::protocol;
    if (choose(3) == 0) return choose(2) == 0 ? send_sound_launch() : send_sound_copy();
    if (choose(6) == 0) return send_library_call();
    send_one_of<Allocate, SharePages, OpenToKernels, Free, FindBuffer, FreeBytes, HostAccess,
                HandIn, Copy, Fill, AddFile, AddVariable, FindVariable, UseStandIn, DescribeKernel,
                AllowSharedMemory, Launch, Limit, Reset, Finish, CreateStream, DescribeStream,
                DestroyStream, CreateEvent, DestroyEvent, RecordEvent, FollowEvent, TimeBetween,
                Wait, HostIsBlocked>();
  }

  void operator()(auto&... fields) { (fill(fields), ...); }

 private:
  static constexpr uint64_t kHost = 0x7000'0000;

  size_t choose(size_t count) {
    if (choices_.empty()) return 0;
    const auto byte = static_cast<uint8_t>(choices_.front());
    choices_.remove_prefix(1);
    return byte % count;
  }

  uint64_t address() {
    return addresses_[choose(addresses_.size())] + (choose(4) == 0 ? choose(256) : 0);
  }

  uint64_t number() {
    constexpr auto kEdges =
        std::to_array<uint64_t>({0, 0, 0, 0, 1, 1, 2, 3, 4, 32, 256, 257, 1025, 4096, UINT32_MAX,
                                 uint64_t{1} << 32, INT64_MAX, UINT64_MAX});
    return choose(3) == 0 ? address() : kEdges[choose(kEdges.size())];
  }

  template <class T>
  void fill(T& value) {
    if constexpr (std::is_enum_v<T>) {
      value = static_cast<T>(choose(greatest(T{}) + 1));
    } else if constexpr (std::is_integral_v<T>) {
      value = static_cast<T>(number());
    } else if constexpr (!std::is_empty_v<T>) {
      value.fields(*this);
    }
  }

  void fill(vgpu::Range& range) {
    range.begin = address();
    range.end = choose(8) == 0 ? number() : range.begin + choose(256);
  }

  void fill(std::string& text) {
    constexpr std::array kNames{"add", "poll", "cell", "cell", "code.ptx", "../code.ptx", ""};
    text = kNames[choose(kNames.size())];
  }

  template <class T>
  void fill(std::optional<T>& value) {
    if (choose(2) == 1) fill(value.emplace());
  }

  template <class T>
  void fill(std::vector<T>& items) {
    items.resize(choose(3));
    for (T& item : items) fill(item);
  }

  void fill(std::array<uint32_t, 3>& shape) {
    for (uint32_t& size : shape) size = choose(4) == 0 ? number() : 1;
  }

  template <class... Requests>
  void send_one_of() {
    size_t left = choose(sizeof...(Requests));
    ((left-- == 0 ? send_filled<Requests>() : void()), ...);
  }

  template <class Request>
  void send_filled() {
    Request request;
    fill(request);
    send(request);
  }

  void send_sound_launch() {
    vgpu::protocol::Launch launch{{0, choose(8) == 0 ? "poll" : "add"}, {1, 1, 1}, {32, 1, 1}};
    launch.arguments =
        launch.kernel.symbol == "poll" ? bytes_of(address()) : bytes_of(address(), address(), 1);
    if (choose(8) == 0) (*this)(launch.block, launch.shared_bytes);
    send(launch);
  }

  void send_sound_copy() {
    const uint64_t pitch = choose(32);
    vgpu::protocol::Copy copy{{address(), pitch}, {address(), pitch}, {choose(32), choose(4)}, 4};
    (*this)(copy.unset);
    if (choose(4) == 0) (*this)(copy.to.valid_end, copy.from.valid_end, copy.stream);
    send(copy);
  }

  /// A sound operation on 4 x 4 matrices, with a few of its words replaced.
  void send_library_call() {
    using namespace vgpu::libraries;
    Request request{static_cast<Operation>(choose(12)), static_cast<uint8_t>(choose(5))};
    for (View* view : {&request.a, &request.b, &request.c, &request.d, &request.sparse.major,
                       &request.sparse.minor}) {
      *view = {.address = address(), .rows = 4, .columns = 4, .column_step = 4};
      if (choose(2) == 0) view->columns = 1;
      view->type = static_cast<Element>(choose(4) == 0 ? choose(26) : 0);
      view->home = choose(8) == 0 ? static_cast<Home>(choose(5)) : Home::device;
      view->part = static_cast<Part>(choose(4) == 0 ? choose(4) : 0);
    }
    request.sparse.rows = request.sparse.columns = request.transform.size[2] = 4;
    std::string bytes = fuzz::bytes_of(request);
    for (size_t left = choose(4); left > 0; --left) {
      // The second word is the batch, which only takes time.
      const size_t word = 2 + choose(bytes.size() / 8 - 2);
      bytes.replace(8 * word, 8, fuzz::bytes_of(number()));
    }
    send(vgpu::protocol::CallLibrary{0, bytes});
  }

  void send(const auto& request) {
    device_.ask(request, std::string(choose(8) == 0 ? 0 : 512, 'x'));
  }

  void send(const vgpu::protocol::Copy& copy) {
    device_.link().read(nullptr, device_.ask(copy, std::string(512, 'x')).data_bytes);
  }

  std::string_view choices_;
  ServedDevice& device_;
  std::vector<uint64_t> addresses_{kHost, kHost + 1024, 0x1000};
};

/// Returns the device's findings. Throws if it fails.
inline std::vector<Finding> check_protocol(std::string_view choices) {
  ServedDevice device({.engine = {20'000}, .memory_bytes = 1 << 20});
  try {
    RequestMaker maker(choices, device);
    while (maker.has_choices()) maker.send_one();
  } catch (const vgpu::LinkClosed&) {
    return device.finish().findings;  // the device has ended the run
  }
  return device.finish().findings;
}

/// Likewise, for bytes that go on the link as they are.
inline std::vector<Finding> check_raw_protocol(std::string_view bytes) {
  ServedDevice device({.engine = {20'000}, .memory_bytes = 1 << 20});
  device.link().write(bytes.data(), std::min<size_t>(bytes.size(), 1 << 14));
  device.link().flush();
  return device.finish().findings;
}

}  // namespace warpgrade::fuzz
