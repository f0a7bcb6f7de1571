// Building and launching graphs. A launch runs each branch on a stream of its own, joined by
// events, so that a missing edge is reported like any other missing wait.

#include <algorithm>
#include <utility>

#include "vgpu/client/capture.h"
#include "vgpu/client/executable.h"
#include "vgpu/protocol/streams.h"
#include "vgpu/protocol/transfers.h"

namespace warpgrade::vgpu::host {
namespace {

/// No stream has this number. A built node is what a call records on it.
constexpr uint64_t kRecorder = UINT64_MAX - 1;

struct Graphs {
  std::map<uint64_t, Graph> built;
  std::map<uint64_t, Graph> ready;
  uint64_t next = 0x6000;
};

Graph& graph_in(std::map<uint64_t, Graph>& graphs, const void* handle) {
  const auto entry = graphs.find(address_of(handle));
  if (entry != graphs.end()) return entry->second;
  refuse(cudaErrorInvalidValue, "the graph was never made, or has been destroyed",
         "Check what cudaStreamEndCapture or cudaGraphInstantiate returned.");
}

Graph& built(cudaGraph_t handle) { return graph_in(the<Graphs>().built, handle); }
Graph& ready(cudaGraphExec_t handle) { return graph_in(the<Graphs>().ready, handle); }

template <class Handle>
void keep(std::map<uint64_t, Graph>& graphs, Handle* handle, Graph graph) {
  result_at(handle) = reinterpret_cast<Handle>(the<Graphs>().next);
  graphs.emplace(the<Graphs>().next++, std::move(graph));
}

GraphNode& node_in(Graph& graph, cudaGraphNode_t node) {
  const auto entry = graph.find(address_of(node));
  require(entry != graph.end(), "a node is not one of this graph's");
  return entry->second;
}

std::vector<uint64_t> in_running_order(const Graph& graph) {
  std::vector<uint64_t> order;
  for (std::set<uint64_t> done; order.size() < graph.size();) {
    const size_t before = order.size();
    for (const auto& [id, node] : graph) {
      if (std::ranges::includes(done, node.dependencies) && done.insert(id).second)
        order.push_back(id);
    }
    require(order.size() > before, "the graph's dependencies form a cycle");
  }
  return order;
}

/// One launch of a graph.
class Replay {
 public:
  Replay(Call& call, uint64_t stream) : call_(call), main_(stream) {}

  void run(const Graph& graph) {
    constexpr uint64_t kStart = 0;
    ends_[main_] = kStart;
    const bool is_chain = std::ranges::all_of(graph, [last = kStart](const auto& entry) mutable {
      const std::set<uint64_t>& needs = entry.second.dependencies;
      const uint64_t previous = std::exchange(last, entry.first);
      return previous == kStart ? needs.empty() : needs == std::set{previous};
    });
    if (!is_chain) mark(kStart, main_);
    for (const uint64_t id : in_running_order(graph)) {
      const GraphNode& node = graph.at(id);
      const uint64_t stream =
          is_chain ? main_
                   : stream_after(node.dependencies.empty() ? std::set{kStart} : node.dependencies);
      queue(node, stream);
      if (!is_chain) mark(id, stream);
    }
    join();
  }

 private:
  static void queue(const GraphNode& node, uint64_t stream) {
    if (!node.work) return;
    const PlaceOverride recorded_at(node.caller.place);
    Call call(node.caller);
    node.work(call, stream);
  }

  void mark(uint64_t node, uint64_t stream) {
    events_[node] = call_.ask(protocol::CreateEvent{false}).value;
    call_.submit(stream, protocol::RecordEvent{events_[node], stream});
    ends_[stream] = node;
  }

  void follow(uint64_t stream, uint64_t node) {
    call_.submit_after(std::nullopt, stream, protocol::FollowEvent{events_.at(node), stream});
  }

  uint64_t stream_after(const std::set<uint64_t>& nodes) {
    const auto free =
        std::ranges::find_if(ends_, [&](const auto& end) { return nodes.contains(end.second); });
    const uint64_t stream =
        free != ends_.end() ? free->first : call_.ask(protocol::CreateStream{{false}}).value;
    for (const uint64_t node : nodes) follow(stream, node);
    return stream;
  }

  void join() {
    for (const auto& [stream, node] : ends_) {
      if (stream == main_) continue;
      follow(main_, node);
      call_.submit(stream, protocol::DestroyStream{stream});
    }
    for (const auto& [node, event] : events_)
      call_.submit_after(std::nullopt, UINT64_MAX, protocol::DestroyEvent{event});
  }

  Call& call_;
  uint64_t main_;
  std::map<uint64_t, uint64_t> ends_;    ///< each stream's latest node
  std::map<uint64_t, uint64_t> events_;  ///< by node
};

Work work_of(Graph graph) {
  return
      [graph = std::move(graph)](Call& call, uint64_t stream) { Replay(call, stream).run(graph); };
}

using Recording = std::function<cudaError_t(cudaStream_t)>;

Work record(const Recording& calls) {
  begin_capture(kRecorder, false, true);
  const cudaError_t error = calls(reinterpret_cast<cudaStream_t>(kRecorder));
  Graph graph = end_capture(kRecorder);
  if (error != cudaSuccess) throw Refusal{error};
  return work_of(std::move(graph));
}

Work launch_of(const cudaKernelNodeParams* launch) {
  require(launch != nullptr, "it has no parameters");
  return record([&](cudaStream_t stream) {
    return cudaLaunchKernel(launch->func, launch->gridDim, launch->blockDim, launch->kernelParams,
                            launch->sharedMemBytes, stream);
  });
}

/// Each byte of the element is filled in by itself.
Work fill_of(const cudaMemsetParams* given) {
  require(given != nullptr &&
              (given->elementSize == 1 || given->elementSize == 2 || given->elementSize == 4),
          "an element has 1, 2 or 4 bytes");
  return [fill = *given](Call& call, uint64_t stream) {
    const uint64_t size = fill.elementSize;
    const uint64_t start = address_of(fill.dst);
    const auto byte = [&](uint64_t index) { return static_cast<uint8_t>(fill.value >> 8 * index); };
    if (size == 1 || fill.value == 0)
      return call.submit(
          stream,
          protocol::Fill{{start, fill.pitch}, {fill.width * size, fill.height}, byte(0), stream});
    for (uint64_t i = 0; i < size; ++i) {
      call.submit(
          stream,
          protocol::Fill{
              {start + i, size, fill.pitch}, {1, fill.width, fill.height}, byte(i), stream});
    }
  };
}

struct NewNode {
  cudaGraphNode_t* node;
  cudaGraph_t graph;
  const cudaGraphNode_t* dependencies;
  size_t count;
};

cudaError_t add(const char* name, const NewNode& given, const std::function<Work()>& work) {
  return api(name, [&](Call& call) {
    Graph& graph = built(given.graph);
    require(given.dependencies != nullptr || given.count == 0,
            "its dependencies are a null pointer");
    GraphNode node{call.caller(), work()};
    for (size_t i = 0; i < given.count; ++i) {
      node_in(graph, given.dependencies[i]);
      node.dependencies.insert(address_of(given.dependencies[i]));
    }
    result_at(given.node) = reinterpret_cast<cudaGraphNode_t>(add_node(graph, std::move(node)));
  });
}

}  // namespace

extern "C" {

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return api(__func__, [&](Call& call) {
    const uint64_t id = call.stream(stream);
    begin_capture(id, call.ask(protocol::DescribeStream{id}).blocking,
                  mode == cudaStreamCaptureModeRelaxed);
  });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  return api(__func__, [&](Call& call) {
    result_at(graph) = nullptr;
    keep(the<Graphs>().built, graph, end_capture(call.stream(stream)));
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return api(__func__,
             [&](Call& call) { result_at(status) = capture_status(call.stream(stream)); });
}

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned) {
  return api(__func__, [&](Call&) { keep(the<Graphs>().built, graph, {}); });
}

cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t original) {
  return api(__func__, [&](Call&) { keep(the<Graphs>().built, clone, built(original)); });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return api(__func__, [&](Call&) {
    built(graph);
    the<Graphs>().built.erase(address_of(graph));
  });
}

cudaError_t cudaGraphAddEmptyNode(__WG_NEW_NODE) {
  return add(__func__, {node, graph, dependencies, count}, [] { return Work(); });
}

cudaError_t cudaGraphAddKernelNode(__WG_NEW_NODE, const cudaKernelNodeParams* launch) {
  return add(__func__, {node, graph, dependencies, count}, [&] { return launch_of(launch); });
}

cudaError_t cudaGraphAddMemcpyNode(__WG_NEW_NODE, const cudaMemcpy3DParms* copy) {
  return add(__func__, {node, graph, dependencies, count}, [&] {
    return record([&](cudaStream_t stream) { return cudaMemcpy3DAsync(copy, stream); });
  });
}

cudaError_t cudaGraphAddMemcpyNode1D(__WG_NEW_NODE, void* to, const void* from, size_t bytes,
                                     cudaMemcpyKind kind) {
  return add(__func__, {node, graph, dependencies, count}, [&] {
    return record(
        [&](cudaStream_t stream) { return cudaMemcpyAsync(to, from, bytes, kind, stream); });
  });
}

cudaError_t cudaGraphAddMemsetNode(__WG_NEW_NODE, const cudaMemsetParams* fill) {
  return add(__func__, {node, graph, dependencies, count}, [&] { return fill_of(fill); });
}

cudaError_t cudaGraphAddHostNode(__WG_NEW_NODE, const cudaHostNodeParams* function) {
  return add(__func__, {node, graph, dependencies, count}, [&] {
    require(function != nullptr, "it has no parameters");
    return record([&](cudaStream_t stream) {
      return cudaLaunchHostFunc(stream, function->fn, function->userData);
    });
  });
}

cudaError_t cudaGraphAddChildGraphNode(__WG_NEW_NODE, cudaGraph_t child) {
  return add(__func__, {node, graph, dependencies, count}, [&] { return work_of(built(child)); });
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                     const cudaGraphNode_t* to, const cudaGraphEdgeData*,
                                     size_t count) {
  return api(__func__, [&](Call&) {
    require(count == 0 || (from != nullptr && to != nullptr), "its nodes are a null pointer");
    for (size_t i = 0; i < count; ++i) {
      node_in(built(graph), from[i]);
      node_in(built(graph), to[i]).dependencies.insert(address_of(from[i]));
    }
  });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return api(__func__, [&](Call&) {
    size_t found = 0;
    for (const auto& [id, node] : built(graph)) {
      if (nodes != nullptr && found == result_at(count)) break;
      if (nodes != nullptr) nodes[found] = reinterpret_cast<cudaGraphNode_t>(id);
      ++found;
    }
    result_at(count) = found;
  });
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph,
                                 unsigned long long) {
  return api(__func__, [&](Call& call) {
    call.ask(protocol::SlowCall{});
    in_running_order(built(graph));
    keep(the<Graphs>().ready, executable, built(graph));
  });
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaKernelNodeParams* launch) {
  return api(__func__, [&](Call&) { node_in(ready(executable), node).work = launch_of(launch); });
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo* outcome) {
  bool fits = false;
  const cudaError_t error = api(__func__, [&](Call&) {
    const auto edges = [](const auto& entry) { return entry.second.dependencies.size(); };
    fits = std::ranges::equal(ready(executable), built(graph), {}, edges, edges);
    if (fits) ready(executable) = built(graph);
    result_at(outcome) = {fits ? cudaGraphExecUpdateSuccess
                               : cudaGraphExecUpdateErrorTopologyChanged};
  });
  // Programs try an update and instantiate again if it fails, so that is no fault.
  return error != cudaSuccess || fits ? error : last_error = cudaErrorGraphExecUpdateFailure;
}

cudaError_t cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t) {
  return api(__func__, [&](Call&) { ready(executable); });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
  return api(__func__, [&](Call& call) {
    const Graph& graph = ready(executable);
    require_no_capture(call.stream(stream));
    Replay(call, call.stream(stream)).run(graph);
  });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
  return api(__func__, [&](Call&) {
    ready(executable);
    the<Graphs>().ready.erase(address_of(executable));
  });
}

}  // extern "C"
}  // namespace warpgrade::vgpu::host
