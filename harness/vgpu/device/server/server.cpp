#include "vgpu/device/server/server.h"

#include <cerrno>
#include <utility>

#include "base/error.h"
#include "vgpu/device/server/handlers.h"

namespace warpgrade::vgpu::server {
namespace {

using protocol::Outcome;

Finding malformed_message(const std::string& reason) {
  return {.kind = Kind::crash,
          .message = "the program sent the virtual GPU a malformed message: " + reason,
          .hint =
              "Look for a write to a file descriptor that the program did not open, or one "
              "through a stray pointer."};
}

class Server {
 public:
  Server(Link& link, Settings settings, const Announce& announce)
      : link_(link), session_(std::move(settings), [this, announce](const Finding& finding) {
          announce(finding, requests_);
        }) {
    for (const auto add : {add_allocation_handlers, add_host_use_handlers, add_launch_handlers,
                           add_library_handlers, add_lifetime_handlers, add_program_handlers,
                           add_stream_handlers, add_transfer_handlers}) {
      add(handlers_);
    }
    session_.serve_meanwhile = [this] { serve_meanwhile(); };
  }

  Report run() {
    while (!over_) serve_one();
    // The program learns why at its next call, and gets what its kernels printed.
    if (!program_knows_) serve_one();
    Profile profile{session_.device.kernel_profiles(), session_.transfers};
    profile.transfers.input_bytes_read = session_.device.input_bytes_read();
    profile.launches = session_.provenance.launches(session_.returned.answer_sources());
    session_.libraries.report_suspects(
        session_.provenance.feeding(session_.returned.answer_sources()));
    return {std::move(profile),
            session_.log.findings(),
            std::move(session_.traced_answer),
            session_.returned.latest_digests(),
            session_.provenance.bytes_supplied(session_.returned.answer_sources()),
            session_.provenance.any_recodes(session_.returned.answer_sources())};
  }

 private:
  /// Every way in which the link can fail is the program's doing, and ends the run.
  template <class Work>
  void on_link(Work work) {
    try {
      return work();
    } catch (const channel::Damage& damage) {
      session_.log.add(malformed_message(damage.reason));
    } catch (const LinkClosed& closed) {
      if (closed.error == EAGAIN) session_.log.add(malformed_message("it reads no reply"));
    }
    over_ = program_knows_ = true;
  }

  void serve_one() {
    Exchange* const outer = session_.exchange;
    on_link([&] {
      Exchange exchange(link_, [this](protocol::Status& status) { complete(status); });
      session_.exchange = &exchange;
      ++requests_;
      if (!over_) carry_out(exchange);
      if (!over_) return;
      session_.kernels.release_output();
      exchange.fail(Outcome::stopped);
    });
    session_.exchange = outer;
  }

  void carry_out(Exchange& exchange) {
    try {
      expect(session_.current() < session_.gpus.size(), "it names no device");
      stop_if_calls_take_too_long();
      handlers_.serve(session_);
    } catch (const Refusal& refusal) {
      if (refusal.finding) {
        session_.log.add(finding_of(refusal, session_.function(), session_.place()));
      }
      exchange.fail(Outcome::refused, refusal.code);
    } catch (const Busy&) {
      exchange.fail(Outcome::busy);
    } catch (const Unsupported& lack) {
      session_.log.add(
          {.kind = Kind::unsupported, .place = session_.place(), .message = lack.what()});
      over_ = true;
    } catch (const RunOver&) {
      over_ = true;
    }
  }

  void serve_meanwhile() {
    constexpr int kMilliseconds = 1;
    RunningKernel& running = *session_.running;
    on_link([&] {
      while (!over_ && !running.host_is_blocked && link_.has_frame(kMilliseconds)) {
        serve_one();
        // A host that keeps asking must not keep the kernel from seeing its writes.
        if (requests_ % 16 == 0) break;
      }
    });
    running.host_is_blocked |= over_;
  }

  /// An endless loop of copies costs the program's own process almost nothing.
  void stop_if_calls_take_too_long() {
    const double allowed = session_.settings.call_seconds;
    if (allowed == 0 || session_.running != nullptr) return;
    if (processor_seconds() - session_.kernel_seconds < allowed) return;
    session_.log.add(
        {.kind = Kind::timeout,
         .place = session_.place(),
         .message = "the program's CUDA calls used up their time, and it was stopped here",
         .hint = "Look for a loop around this line that never ends."});
    throw RunOver{};
  }

  void complete(protocol::Status& status) {
    program_knows_ |= status.outcome == Outcome::stopped;
    session_.kernels.add_to(status);
    const auto added = session_.timeline.take_new_watches();
    status.watch_only_these = !added;
    status.watch_only_these |= session_.fresh.take_change();
    status.watch_only_these |= session_.unset_on_host.take_change();
    status.marked = session_.fresh.marked();
    status.watch = status.watch_only_these || !added ? all_watches() : *added;
    for (Range& range : status.watch) {
      const Buffer* buffer = session_.allocations.live_at(range.begin);
      range = range.widened_to(kSanitizerGroup);
      // A __managed__ variable shares its last group with nothing. An allocation's end is marked.
      if (buffer != nullptr && session_.allocations.on_host(buffer->address) != nullptr) {
        range.end = std::min(range.end, range_of(*buffer).end);
      }
    }
  }

  std::vector<Range> all_watches() const {
    std::vector<Range> ranges = session_.timeline.watched();
    for (const auto& more : {session_.fresh.watched(), session_.unset_on_host.watched()}) {
      ranges.insert(ranges.end(), more.begin(), more.end());
    }
    return ranges;
  }

  Link& link_;
  uint64_t requests_ = 0;
  Session session_;
  Handlers handlers_;
  bool over_ = false;
  bool program_knows_ = false;
};

}  // namespace

Report serve(Link& link, Settings settings, const Announce& announce) {
  return Server(link, std::move(settings), announce).run();
}

}  // namespace warpgrade::vgpu::server
