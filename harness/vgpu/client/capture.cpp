#include "vgpu/client/capture.h"

#include <algorithm>
#include <memory>

namespace warpgrade::vgpu::host {
namespace {

struct Capture {
  uint64_t origin = 0;
  bool is_blocking = true;
  bool is_relaxed = false;
  bool is_spoilt = false;
  Graph graph;
};

/// Where a stream or an event has got to in a capture.
struct CapturePoint {
  std::shared_ptr<Capture> capture;
  std::set<uint64_t> latest;
};

struct Captures {
  std::map<uint64_t, CapturePoint> streams;
  std::map<uint64_t, CapturePoint> events;
  uint64_t next_node = 0x7000;
};

constexpr const char* kCaptureHint =
    "Between cudaStreamBeginCapture and cudaStreamEndCapture nothing runs, so use only Async calls "
    "and launches on the captured streams. Allocate before, and wait after launching the graph.";

[[noreturn]] void spoil(Capture& capture, cudaError_t code, const char* reason) {
  capture.is_spoilt = true;
  refuse(code, reason, kCaptureHint);
}

/// Null if the stream is not being captured.
CapturePoint* capture_point(uint64_t stream) {
  auto& streams = the<Captures>().streams;
  for (const auto& [id, point] : streams) {
    if (stream != 0 || !point.capture->is_blocking) continue;
    spoil(*point.capture, cudaErrorStreamCaptureImplicit,
          "the default stream would have to wait for a stream that is being captured");
  }
  const auto entry = streams.find(stream);
  if (entry == streams.end()) return nullptr;
  if (entry->second.capture->is_spoilt) throw Refusal{cudaErrorStreamCaptureInvalidated};
  return &entry->second;
}

bool reaches_every_node(const Graph& graph, std::set<uint64_t> reached) {
  for (auto node = graph.rbegin(); node != graph.rend(); ++node) {
    if (!reached.contains(node->first)) return false;
    reached.insert(node->second.dependencies.begin(), node->second.dependencies.end());
  }
  return true;
}

}  // namespace

uint64_t add_node(Graph& graph, GraphNode node) {
  return graph.emplace(the<Captures>().next_node++, std::move(node)).first->first;
}

bool capture(Call& call, uint64_t stream, Work work) {
  CapturePoint* point = capture_point(stream);
  if (point == nullptr) return false;
  point->latest = {
      add_node(point->capture->graph, {call.caller(), std::move(work), point->latest})};
  return true;
}

bool capture_event_record(uint64_t event, uint64_t stream) {
  the<Captures>().events.erase(event);
  const CapturePoint* point = capture_point(stream);
  if (point != nullptr) the<Captures>().events.emplace(event, *point);
  return point != nullptr;
}

bool capture_event_wait(uint64_t event, uint64_t stream) {
  CapturePoint* own = capture_point(stream);
  const auto recorded = the<Captures>().events.find(event);
  // What came before the capture will have ended by the time that the graph runs, or never.
  if (recorded == the<Captures>().events.end()) return own != nullptr;
  const CapturePoint& other = recorded->second;
  if (own == nullptr) return the<Captures>().streams.emplace(stream, other).second;
  if (own->capture != other.capture)
    spoil(*own->capture, cudaErrorStreamCaptureMerge, "it would merge two captures");
  own->latest.insert(other.latest.begin(), other.latest.end());
  return true;
}

void require_no_capture(After stream) {
  if (stream && capture_point(*stream) == nullptr) return;
  for (const auto& [id, point] : the<Captures>().streams) {
    if (stream && id != *stream) continue;
    spoil(*point.capture, cudaErrorStreamCaptureUnsupported,
          "it waits for a stream that is being captured into a graph");
  }
}

void require_no_strict_capture() {
  for (const auto& [id, point] : the<Captures>().streams) {
    if (point.capture->is_relaxed) continue;
    spoil(*point.capture, cudaErrorStreamCaptureUnsupported,
          "it is not allowed while a stream is being captured into a graph");
  }
}

void begin_capture(uint64_t stream, bool is_blocking, bool is_relaxed) {
  if (stream == 0) {
    refuse(cudaErrorStreamCaptureUnsupported, "the default stream cannot be captured",
           "Create a stream, and give it to every launch and copy that the graph should hold.");
  }
  const auto made = std::make_shared<Capture>(Capture{stream, is_blocking, is_relaxed});
  if (!the<Captures>().streams.emplace(stream, CapturePoint{made}).second)
    refuse(cudaErrorIllegalState, "the stream is being captured already", kCaptureHint);
}

Graph end_capture(uint64_t stream) {
  Captures& all = the<Captures>();
  const auto entry = all.streams.find(stream);
  if (entry == all.streams.end())
    refuse(cudaErrorIllegalState, "the stream is not being captured", kCaptureHint);
  const CapturePoint end = entry->second;
  if (end.capture->origin != stream)
    spoil(*end.capture, cudaErrorStreamCaptureUnmatched, "the capture began on another stream");
  for (auto* points : {&all.streams, &all.events})
    std::erase_if(*points, [&](const auto& each) { return each.second.capture == end.capture; });
  if (end.capture->is_spoilt) throw Refusal{cudaErrorStreamCaptureInvalidated};
  if (!reaches_every_node(end.capture->graph, end.latest)) {
    refuse(cudaErrorStreamCaptureUnjoined, "another stream's captured work has not been joined",
           "Record an event on the other stream, and make this one wait for it.");
  }
  return std::move(end.capture->graph);
}

cudaStreamCaptureStatus capture_status(uint64_t stream) {
  const auto entry = the<Captures>().streams.find(stream);
  if (entry == the<Captures>().streams.end()) return cudaStreamCaptureStatusNone;
  return entry->second.capture->is_spoilt ? cudaStreamCaptureStatusInvalidated
                                          : cudaStreamCaptureStatusActive;
}

}  // namespace warpgrade::vgpu::host
