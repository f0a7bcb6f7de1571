// Requests about streams, events and waiting.

#include "vgpu/device/server/handlers.h"
#include "vgpu/protocol/streams.h"

namespace warpgrade::vgpu::server {
namespace {

using protocol::Awaited;

Event& event_of(Session& session, uint64_t handle) {
  const auto found = session.events.find(handle);
  if (found == session.events.end()) {
    refuse(
        cudaErrorInvalidResourceHandle, "the event was never created, or has been destroyed",
        "Call cudaEventCreate before an event's first use, and cudaEventDestroy after its last.");
  }
  return found->second;
}

[[noreturn]] void refuse_two_devices(const std::string& pair) {
  refuse(cudaErrorInvalidResourceHandle, pair + " belong to different devices",
         "An event or a stream belongs to the device that was current when it was created. Create "
         "a set for each device, after cudaSetDevice.");
}

protocol::Number create_stream(Session& session, const protocol::CreateStream& request) {
  Stream& stream = session.timeline.create_stream(request.facts.blocking, session.current());
  stream.priority = request.facts.priority;
  return {stream.id};
}

protocol::StreamFacts describe_stream(Session& session, const protocol::DescribeStream& request) {
  const Stream& stream = stream_of(session, request.stream);
  return {stream.blocking, stream.priority, stream.device};
}

protocol::Done destroy_stream(Session& session, const protocol::DestroyStream& request) {
  expect(request.stream != 0, "it destroys the default stream");
  session.timeline.destroy_stream(ready_stream(session, request.stream));
  return {};
}

protocol::Number create_event(Session& session, const protocol::CreateEvent& request) {
  session.events[session.next_event] = {request.timed, session.current()};
  return {session.next_event++};
}

protocol::Done destroy_event(Session& session, const protocol::DestroyEvent& request) {
  event_of(session, request.event);
  session.events.erase(request.event);
  return {};
}

protocol::Done record_event(Session& session, const protocol::RecordEvent& request) {
  Event& event = event_of(session, request.event);
  Stream& stream = ready_stream(session, request.stream);
  if (event.device != stream.device) refuse_two_devices("the event and the stream");
  event.point = session.timeline.mark(stream);
  event.recorded = std::chrono::steady_clock::now();
  return {};
}

protocol::Done follow_event(Session& session, const protocol::FollowEvent& request) {
  session.timeline.wait(stream_of(session, request.stream), event_of(session, request.event).point);
  return {};
}

std::chrono::steady_clock::time_point time_of(const Event& event) {
  if (!event.recorded || !event.timed) {
    refuse(cudaErrorInvalidResourceHandle,
           "an event was never recorded, or was created without timing",
           "Call cudaEventRecord on both events first.");
  }
  return *event.recorded;
}

float time_between(Session& session, const protocol::TimeBetween& request) {
  const Event& first = event_of(session, request.start);
  const Event& last = event_of(session, request.end);
  if (first.device != last.device) refuse_two_devices("the two events");
  const auto start = time_of(first);
  const auto end = time_of(last);
  if (session.timeline.has_work_before(last.point)) {
    session.log.add({.kind = Kind::missing_sync,
                     .severity = Severity::warning,
                     .place = session.place(),
                     .message = "the work before the second event may not have finished, and then "
                                "a GPU gives no time",
                     .hint = "Call cudaEventSynchronize on that event first."});
  }
  return std::chrono::duration<float, std::milli>(end - start).count();
}

bool wait_for_work(Session& session, const protocol::Wait& request) {
  if (request.what == Awaited::device) {
    wait_for_device(session);
    return true;
  }
  const StreamClock& point = request.what == Awaited::stream
                                 ? session.timeline.mark(ready_stream(session, request.handle))
                                 : event_of(session, request.handle).point;
  // Work seems to finish between the first query and the second, on every machine. So a loop of
  // queries is a wait, and a query whose answer is ignored is none.
  if (request.only_asks && session.timeline.is_first_query(point)) return false;
  wait_for(session, point);
  return true;
}

protocol::Done slow_call(Session& session, const protocol::SlowCall&) {
  session.timeline.host_lingers();
  return {};
}

protocol::Done host_is_blocked(Session& session, const protocol::HostIsBlocked&) {
  if (session.running != nullptr) session.running->host_is_blocked = true;
  return {};
}

}  // namespace

void add_stream_handlers(Handlers& handlers) {
  handlers.add(create_stream);
  handlers.add(describe_stream);
  handlers.add(destroy_stream);
  handlers.add(create_event);
  handlers.add(destroy_event);
  handlers.add(record_event);
  handlers.add(follow_event);
  handlers.add(time_between);
  handlers.add(wait_for_work);
  handlers.add(slow_call);
  handlers.add(host_is_blocked, Handlers::Needs::nothing);
}

}  // namespace warpgrade::vgpu::server
