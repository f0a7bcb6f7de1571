#pragma once

// The table from a request's name to the function that carries it out.

#include <functional>
#include <map>
#include <string>

#include "vgpu/device/server/session.h"

namespace warpgrade::vgpu::server {

class Handlers {
 public:
  /// What a request needs before its handler is called.
  enum class Needs { nothing, no_fault };

  /// A handler may throw Refusal, Busy, RunOver, Unsupported, or what `expect` throws.
  template <class Request, class Reply>
  void add(Reply (*handler)(Session&, const Request&), Needs needs = Needs::no_fault) {
    static_assert(std::is_same_v<Reply, typename Request::Reply>);
    table_[Request::kName] = [handler, needs](Session& session) {
      const auto request = session.exchange->request<Request>();
      if (needs == Needs::no_fault) session.kernels.refuse_after_fault();
      session.exchange->reply(handler(session, request));
    };
  }

  void serve(Session& session) const {
    const auto found = table_.find(session.exchange->call().request);
    expect(found != table_.end(), "it is of no known type");
    found->second(session);
  }

 private:
  std::map<std::string, std::function<void(Session&)>> table_;
};

// One for each file of handlers.
void add_allocation_handlers(Handlers& handlers);
void add_host_use_handlers(Handlers& handlers);
void add_launch_handlers(Handlers& handlers);
void add_library_handlers(Handlers& handlers);
void add_lifetime_handlers(Handlers& handlers);
void add_program_handlers(Handlers& handlers);
void add_stream_handlers(Handlers& handlers);
void add_transfer_handlers(Handlers& handlers);

}  // namespace warpgrade::vgpu::server
