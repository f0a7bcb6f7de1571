#pragma once

// Graphs, and the capture of a stream's work into one. A node holds a closure that queues its work
// on whichever stream it is given. Use all this inside an Entry.

#include <functional>
#include <map>
#include <set>
#include <vector>

#include "vgpu/client/api.h"

namespace warpgrade::vgpu::host {

using Work = std::function<void(Call&, uint64_t stream)>;

struct GraphNode {
  Caller caller;  ///< findings name the line that recorded the work
  Work work;      ///< empty for a node that only joins others
  std::set<uint64_t> dependencies;
};

/// By handle, which is unique among all graphs and grows with each node.
using Graph = std::map<uint64_t, GraphNode>;

uint64_t add_node(Graph& graph, GraphNode node);

/// If the stream is being captured, records the work and returns true.
bool capture(Call& call, uint64_t stream, Work work);
/// Likewise. A stream joins a capture by waiting for one of its events.
bool capture_event_record(uint64_t event, uint64_t stream);
bool capture_event_wait(uint64_t event, uint64_t stream);
/// For a call that waits for this stream, or for all. Refuses it, and spoils the capture.
void require_no_capture(After stream);

/// For a request whose member `stream` is all that ties it to one.
template <class Request>
void submit_or_capture(Call& call, const Request& request) {
  const auto queue = [request](Call& from, uint64_t stream) {
    Request copy = request;
    copy.stream = stream;
    from.submit(stream, copy);
  };
  const uint64_t stream = std::optional(request.stream).value_or(0);
  if (!capture(call, stream, queue)) call.submit(stream, request);
}

void begin_capture(uint64_t stream, bool is_blocking, bool is_relaxed);
Graph end_capture(uint64_t stream);
cudaStreamCaptureStatus capture_status(uint64_t stream);
/// For a call such as cudaMalloc, which only a relaxed capture lets pass.
void require_no_strict_capture();

}  // namespace warpgrade::vgpu::host
