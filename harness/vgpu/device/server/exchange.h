#pragma once

// The request in hand, and its one reply.

#include <functional>
#include <string>

#include "channel/codec.h"
#include "vgpu/protocol/envelope.h"
#include "vgpu/protocol/link.h"

namespace warpgrade::vgpu::server {

/// For a request that the runtime library never sends. It ends the run.
void expect(bool holds, const char* reason);

class Exchange {
 public:
  using Complete = std::function<void(protocol::Status&)>;

  /// Reads the next request. `complete` adds what every reply carries.
  Exchange(Link& link, Complete complete);

  const protocol::Call& call() const { return call_; }

  template <class Request>
  Request request() {
    Request request;
    fields_(request);
    fields_.expect_end();
    return request;
  }

  /// Takes from the data that follows the request. With null, the bytes are dropped.
  void read_data(void* bytes, uint64_t count);

  /// A handler's result is the reply, unless it has replied already so as to go on working.
  template <class Reply>
  void reply(const Reply& reply, const std::function<void(Link&)>& write_data = {},
             int descriptor = -1) {
    channel::Encoder fields;
    fields(reply);
    send({}, fields.bytes(), write_data, descriptor);
  }
  void fail(protocol::Outcome outcome, uint32_t error = 0);

 private:
  void send(protocol::Status status, const std::string& fields,
            const std::function<void(Link&)>& write_data, int descriptor);

  Link& link_;
  Complete complete_;
  std::string frame_;
  channel::Decoder fields_;
  protocol::Call call_;
  uint64_t data_left_ = 0;
  bool replied_ = false;
};

}  // namespace warpgrade::vgpu::server
