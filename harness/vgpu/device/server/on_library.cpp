// The request that carries out a library's call. It counts as one launch.

#include <cstring>

#include "vgpu/device/server/device_work.h"
#include "vgpu/device/server/handlers.h"
#include "vgpu/libraries/operations.h"
#include "vgpu/protocol/libraries.h"

namespace warpgrade::vgpu::server {
namespace {

void carry_out_or_replay(Repeats& repeats, const libraries::Request& request,
                         libraries::Operands& operands) {
  // A call costs no budget, so the clock may choose which are remembered: nothing else depends on
  // it.
  constexpr double kInstructionsPerSecond = 1e8;
  const std::string key(reinterpret_cast<const char*>(&request), sizeof request);
  std::optional<Effects> effects = repeats.replay(key, [](const Effects&) { return true; });
  if (!effects) {
    effects = repeats.run(key, [&] {
      const double started = processor_seconds();
      libraries::carry_out(request, operands);
      const double effort = (processor_seconds() - started) * kInstructionsPerSecond;
      return Effects{.result = operands.result,
                     .effort = static_cast<uint64_t>(effort),
                     .is_self_contained = !request.is_immediate(),
                     .reply = std::move(operands.reply)};
    });
  }
  operands.result = std::move(effects->result);
  operands.reply = std::move(effects->reply);
}

[[noreturn]] void stop_for_size(Session& session) {
  session.log.add(
      {.kind = Kind::unsupported,
       .place = session.place(),
       .message = "the virtual GPU lacks the time or memory for library calls this large",
       .hint = "Shrink the problem."});
  throw RunOver{};
}

/// A GPU would make light of a large call, so our own slowness at one costs the student nothing.
/// Small calls count as any others do, which stops an endless loop of them.
void carry_out_within_means(Session& session, const libraries::Request& request,
                            libraries::Operands& operands) {
  constexpr double kSmallCallSeconds = 0.005;
  constexpr double kFastestProductsPerSecond = 1e10;
  const double allowed = session.settings.call_seconds;
  if (allowed > 0 && session.library_seconds > allowed) stop_for_size(session);
  if (allowed > 0) operands.products_left = allowed * kFastestProductsPerSecond;
  const double started = processor_seconds();
  try {
    carry_out_or_replay(session.repeated_calls, request, operands);
  } catch (const std::bad_alloc&) {
    stop_for_size(session);
  } catch (const std::length_error&) {
    stop_for_size(session);
  }
  const double spent = processor_seconds() - started;
  if (spent < kSmallCallSeconds) return;
  session.kernel_seconds += spent;
  session.library_seconds += spent;
}

/// A result that goes straight to the host is treated like a kernel's output.
void hand_over(Session& session, std::string& reply, Step step) {
  session.returned.add_step(step);
  session.transfers.result_bytes_returned += reply.size();
  auto* bytes = reinterpret_cast<std::byte*>(reply.data());
  if (session.spoiler.is_on()) session.spoiler.spoil(bytes, {0, reply.size()});
  session.libraries.release_reply(step, {bytes, reply.size()});
}

std::string call_library(Session& session, const protocol::CallLibrary& message) {
  libraries::Request request;
  expect(message.request.size() == sizeof request, "its request has the wrong size");
  std::memcpy(static_cast<void*>(&request), message.request.data(), sizeof request);
  libraries::Operands operands(session.device.memory(), session.log, session.function(),
                               session.place());
  if (request.operation >= libraries::Operation::make_texture) {
    libraries::carry_out(request, operands);
    return operands.reply;
  }
  require_no_kernel_running(session);
  Stream& stream = stream_of(session, message.stream);
  const bool waits = request.d.home == libraries::Home::reply && !request.is_immediate();
  if (!session.kernels.faulted()) {
    session.libraries.release_results();
    begin_work(session, {});
    session.timeline.advance(stream);
    carry_out_within_means(session, request, operands);
    const Step step = end_work(
        session, {session.function(), &stream, {library_of(request.operation)}, session.place()},
        operands.result);
    session.libraries.release_results();
    if (!operands.reply.empty()) hand_over(session, operands.reply, step);
  }
  if (waits) wait_for(session, stream.clock);
  return operands.reply;
}

}  // namespace

void add_library_handlers(Handlers& handlers) { handlers.add(call_library); }

}  // namespace warpgrade::vgpu::server
