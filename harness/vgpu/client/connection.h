#pragma once

// The program's end of the link to its device process. Use it inside an Entry.

#include <functional>
#include <optional>

#include "channel/codec.h"
#include "vgpu/client/entry.h"
#include "vgpu/protocol/envelope.h"
#include "vgpu/protocol/link.h"
#include "vgpu/protocol/refusal.h"

namespace warpgrade::vgpu::host {

/// As cudaSetDevice left it.
inline thread_local uint32_t current_device = 0;

/// The student's call on whose behalf requests are made.
struct Caller {
  const char* function = "";
  Place place;
  uint32_t device = current_device;
};

using Sink = std::function<void(const void* bytes, size_t count)>;

/// What follows a request in bulk.
struct Data {
  uint64_t bytes = 0;
  std::function<void(const Sink&)> write;
};

template <class Request>
using ReadData = std::function<void(const typename Request::Reply&, Link&)>;

class Connection {
 public:
  Connection();

  /// Nothing if the device is busy. Throws Refusal, and ends the process if the run is over.
  template <class Request>
  std::optional<typename Request::Reply> try_ask(const Caller& caller, const Request& request,
                                                 const Data& data = {},
                                                 const ReadData<Request>& read_data = {}) {
    channel::Encoder message;
    message(
        protocol::Call{Request::kName, caller.function, caller.place, data.bytes, caller.device},
        request);
    typename Request::Reply reply{};
    const bool done = exchange(message.bytes(), data, [&](channel::Decoder& fields) {
      fields(reply);
      if (read_data) read_data(reply, link_);
    });
    return done ? std::optional<typename Request::Reply>(std::move(reply)) : std::nullopt;
  }

  /// False in a handler for a fault that struck in the middle of a message.
  bool can_ask() const { return !in_exchange_; }
  uint64_t requests_sent() const { return requests_sent_; }
  cudaError_t sticky_error() const { return sticky_error_; }
  /// Whether the device wants to hear of the host's access to this range.
  bool watches(Range range) const;

 private:
  bool exchange(const std::string& message, const Data& data,
                const std::function<void(channel::Decoder&)>& read_reply);
  void apply(const protocol::Status& status);

  Link link_;
  bool in_exchange_ = false;
  uint64_t requests_sent_ = 0;
  cudaError_t sticky_error_ = cudaSuccess;
  std::vector<Range> watched_;
};

}  // namespace warpgrade::vgpu::host
