#pragma once

// A device that is served on a thread, and the program's end of its link.

#include <sys/socket.h>
#include <unistd.h>

#include <future>

#include "base/files.h"
#include "channel/codec.h"
#include "vgpu/device/server/server.h"
#include "vgpu/protocol/kernels.h"
#include "vgpu/protocol/memory.h"
#include "vgpu/protocol/transfers.h"

namespace warpgrade::fuzz {

/// `add(to, from, amount)` gives each thread's int of `to` that of `from`, plus `amount`.
/// `poll(flag)` ends once the flag is set.
inline constexpr const char* kServedPtx = R"(
.version 7.0
.target sm_80
.address_size 64
.visible .global .align 4 .u32 cell = 7;
.visible .entry add(.param .u64 to, .param .u64 from, .param .u32 amount) {
  .reg .b32 %r<5>;
  .reg .b64 %rd<6>;
  ld.param.u64 %rd1, [to];
  ld.param.u64 %rd2, [from];
  ld.param.u32 %r1, [amount];
  mov.u32 %r2, %tid.x;
  mul.wide.u32 %rd3, %r2, 4;
  add.s64 %rd4, %rd2, %rd3;
  add.s64 %rd5, %rd1, %rd3;
  ld.global.u32 %r3, [%rd4];
  add.s32 %r4, %r3, %r1;
  st.global.u32 [%rd5], %r4;
  ret;
}
.visible .entry poll(.param .u64 flag) {
  .reg .pred %p<2>;
  .reg .b32 %r<2>;
  .reg .b64 %rd<2>;
  ld.param.u64 %rd1, [flag];
again:
  ld.volatile.global.u32 %r1, [%rd1];
  setp.eq.s32 %p1, %r1, 0;
  @%p1 bra again;
  ret;
}
)";

template <class... Values>
std::string bytes_of(const Values&... values) {
  std::string bytes;
  (bytes.append(reinterpret_cast<const char*>(&values), sizeof values), ...);
  return bytes;
}

class ServedDevice {
 public:
  explicit ServedDevice(vgpu::server::Settings settings) : ends_(socket_pair()), link_(ends_[0]) {
    write_file(folder_.path() / "code.ptx", kServedPtx);
    settings.program_folder = folder_.path();
    report_ = std::async(std::launch::async, [settings, socket = ends_[1]] {
      const auto hang_up = [](const int* end) { ::shutdown(*end, SHUT_RDWR); };
      const std::unique_ptr<const int, decltype(hang_up)> until_it_ends(&socket, hang_up);
      vgpu::Link link(socket);
      return vgpu::server::serve(link, settings, [](const Finding&, uint64_t) {});
    });
    ask(vgpu::protocol::AddFile{"code.ptx"});
  }

  ~ServedDevice() {
    ::shutdown(ends_[0], SHUT_RDWR);
    if (report_.valid()) report_.wait();
    for (const int end : ends_) ::close(end);
  }
  ServedDevice(const ServedDevice&) = delete;
  ServedDevice& operator=(const ServedDevice&) = delete;

  /// The reply is empty unless `status` says that it was done. Throws LinkClosed.
  template <class Request>
  typename Request::Reply ask(const Request& request, std::string_view data = {}) {
    channel::Encoder message;
    message(vgpu::protocol::Call{Request::kName, "call", {"a.cu", ++line_}, data.size()}, request);
    link_.write_frame(message.bytes());
    link_.write(data.data(), data.size());
    link_.flush();
    const std::string frame = link_.read_frame(SIZE_MAX);
    channel::Decoder fields(frame);
    typename Request::Reply reply{};
    fields(status = {});
    if (status.outcome == vgpu::protocol::Outcome::done) fields(reply);
    if (const int file = link_.take_descriptor(); file >= 0) ::close(file);
    return reply;
  }

  vgpu::Link& link() { return link_; }

  /// Throws what the device threw.
  vgpu::server::Report finish() {
    ::shutdown(ends_[0], SHUT_RDWR);
    return report_.get();
  }

  vgpu::protocol::Status status;

 private:
  static std::array<int, 2> socket_pair() {
    std::array<int, 2> ends{};
    ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
    return ends;
  }

  TempDir folder_;
  std::array<int, 2> ends_;
  vgpu::Link link_;
  std::future<vgpu::server::Report> report_;
  int line_ = 0;
};

}  // namespace warpgrade::fuzz
