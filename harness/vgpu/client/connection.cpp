#include "vgpu/client/connection.h"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "vgpu/client/findings.h"
#include "vgpu/client/host_memory.h"
#include "vgpu/client/marked_memory.h"

namespace warpgrade::vgpu::host {
namespace {

int link_descriptor() {
  const char* number = std::getenv(kLinkVariable);
  if (number != nullptr) return static_cast<int>(std::strtol(number, nullptr, 10));
  std::fputs("This program is built for Warpgrade's virtual GPU: start it with grade.\n", stderr);
  ::_exit(EXIT_FAILURE);
}

[[noreturn]] void stop_for_broken_link() {
  report_here({.kind = Kind::crash,
               .message = "the program has broken its connection to the virtual GPU",
               .hint = "Close, read and write only the files that the program opened itself."});
  stop();
}

}  // namespace

Connection::Connection() : link_(link_descriptor()) { link_.show_waits(); }

bool Connection::exchange(const std::string& message, const Data& data,
                          const std::function<void(channel::Decoder&)>& read_reply) {
  protocol::Status status;
  in_exchange_ = true;
  ++requests_sent_;
  // The device may take the marks out now, and must hear of other threads' accesses.
  set_marked_buffers({});
  try {
    link_.write_frame(message);
    if (data.write)
      data.write([this](const void* bytes, size_t count) { link_.write(bytes, count); });
    link_.flush();
    const std::string frame = link_.read_frame(SIZE_MAX);
    channel::Decoder fields(frame);
    fields(status);
    apply(status);
    if (status.outcome == protocol::Outcome::done) read_reply(fields);
  } catch (const LinkClosed& closed) {
    // A device that has gone has its own account of why, to which an exit status adds nothing.
    closed.error == 0 ? stop(EXIT_SUCCESS) : stop_for_broken_link();
  } catch (const channel::Damage&) {
    stop_for_broken_link();
  }
  in_exchange_ = false;
  if (status.outcome == protocol::Outcome::stopped) stop();
  if (status.outcome == protocol::Outcome::refused) {
    throw Refusal{static_cast<cudaError_t>(status.error)};
  }
  return status.outcome == protocol::Outcome::done;
}

void Connection::apply(const protocol::Status& status) {
  sticky_error_ = static_cast<cudaError_t>(status.sticky_error);
  if (!status.printed.empty()) std::fwrite(status.printed.data(), 1, status.printed.size(), stdout);
  if (!status.assertions.empty()) std::fputs(status.assertions.c_str(), stderr);
  if (status.watch_only_these) {
    for (const Range& range : watched_) unpoison(range);
    watched_.clear();
  }
  for (const Range& range : status.watch) poison(range);
  watched_.insert(watched_.end(), status.watch.begin(), status.watch.end());
  set_marked_buffers(status.marked);
}

bool Connection::watches(Range range) const {
  return std::ranges::any_of(watched_, [&](const Range& each) { return each.overlaps(range); });
}

}  // namespace warpgrade::vgpu::host
