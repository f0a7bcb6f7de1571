#pragma once

#include "show.h"

__global__ void scale_and_add(float* values, float scale, int addend) {
  values[threadIdx.x] = values[threadIdx.x] * scale + addend;
}

/// Each level launches the next, and then one that runs only when all those have ended.
__global__ void descend(float* values, int depth) {
  if (depth == 0) return;
  scale_and_add<<<1, 8 * depth, 0, cudaStreamTailLaunch>>>(values, 2, depth);
  descend<<<1, 1>>>(values, depth - 1);
  if (cudaGetLastError() != cudaSuccess) __trap();
}

inline void graph_refusals(cudaStream_t stream, cudaStream_t side, cudaEvent_t event) {
  Array<float> values(32);
  cudaGraph_t graph;
  STATUS(cudaStreamBeginCapture(0, cudaStreamCaptureModeGlobal));
  STATUS(cudaStreamEndCapture(stream, &graph));
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  STATUS(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  STATUS(cudaStreamSynchronize(stream));
  STATUS(cudaMemsetAsync(values, 0, 4, stream));
  STATUS(cudaStreamEndCapture(stream, &graph));
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  STATUS(cudaMemcpy(values, values + 1, 4, cudaMemcpyDeviceToDevice));
  STATUS(cudaStreamEndCapture(stream, &graph));
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  STATUS(cudaDeviceSynchronize());
  STATUS(cudaStreamEndCapture(stream, &graph));
  void* more;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  STATUS(cudaMalloc(&more, 4));
  STATUS(cudaStreamEndCapture(stream, &graph));
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  cudaEventRecord(event, stream);
  cudaStreamWaitEvent(side, event);
  cudaMemsetAsync(values, 0, 4, side);
  STATUS(cudaStreamEndCapture(stream, &graph));
  STATUS(cudaGraphLaunch(nullptr, stream));
  cudaGetLastError();
}

inline void captured_graph(cudaStream_t stream, cudaStream_t side, cudaEvent_t event) {
  Array<float> values(96);
  cudaGraph_t graph;
  cudaGraphExec_t ready;
  cudaStreamCaptureStatus status;
  size_t nodes = 0;
  int calls = 0;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  scale_and_add<<<1, 64, 0, stream>>>(values, 2, 1);
  cudaEventRecord(event, stream);
  cudaStreamWaitEvent(side, event);
  STATUS((cudaStreamIsCapturing(side, &status), status));
  scale_and_add<<<1, 32, 0, side>>>(values + 32, 3, 0);
  cudaMemsetAsync(values, 0, 16, stream);
  cudaEventRecord(event, side);
  cudaStreamWaitEvent(stream, event);
  cudaMemcpyAsync(values + 64, values + 20, 128, cudaMemcpyDeviceToDevice, stream);
  cudaLaunchHostFunc(stream, [](void* count) { ++*(int*)count; }, &calls);
  STATUS(cudaStreamEndCapture(stream, &graph));
  exact("only-captured", values);
  STATUS((cudaGraphGetNodes(graph, nullptr, &nodes), nodes));
  STATUS(cudaGraphInstantiate(&ready, graph, nullptr, nullptr, 0));
  cudaGraphDestroy(graph);
  for (int i = 0; i < 3; ++i) cudaGraphLaunch(ready, stream);
  STATUS((cudaStreamSynchronize(stream), calls));
  exact("captured", values);
  cudaGraphExecDestroy(ready);
}

inline void built_graph(cudaStream_t stream) {
  Array<float> values(64);
  cudaGraph_t graph;
  cudaGraphExec_t ready;
  cudaGraphNode_t kernel, fill, copy;
  int addend = 5;
  float scale = 2;
  void* arguments[] = {&values.at, &scale, &addend};
  const cudaKernelNodeParams launch = {
      (void*)scale_and_add, dim3(1), dim3(32), 0, arguments, nullptr};
  const cudaMemsetParams ones = {values.at, 0, 0x3f800000, 4, 8, 1};
  cudaGraphCreate(&graph, 0);
  cudaGraphAddKernelNode(&kernel, graph, nullptr, 0, &launch);
  cudaGraphAddMemsetNode(&fill, graph, nullptr, 0, &ones);
  cudaGraphAddDependencies(graph, &fill, &kernel, nullptr, 1);
  cudaGraphAddMemcpyNode1D(&copy, graph, &kernel, 1, values + 32, values, 128,
                           cudaMemcpyDeviceToDevice);
  addend = 7;
  STATUS(cudaGraphInstantiate(&ready, graph));
  cudaGraphLaunch(ready, stream);
  STATUS(cudaGraphExecKernelNodeSetParams(ready, kernel, &launch));
  cudaGraphLaunch(ready, stream);
  const cudaLaunchConfig_t config = {dim3(1), dim3(40), 0, stream, nullptr, 0};
  STATUS(cudaLaunchKernelEx(&config, scale_and_add, values.at, 3, 2.5));
  cudaMemPool_t pool;
  uint64_t threshold = 1 << 20;
  float* pooled;
  cudaDeviceGetDefaultMemPool(&pool, 0);
  STATUS(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &threshold));
  STATUS(cudaMallocFromPoolAsync((void**)&pooled, 64, pool, stream));
  cudaMemcpyAsync(pooled, values, 64, cudaMemcpyDeviceToDevice, stream);
  cudaMemcpyAsync(values + 48, pooled, 64, cudaMemcpyDeviceToDevice, stream);
  cudaFreeAsync(pooled, stream);
  exact("built", values);
  cudaGraphExecDestroy(ready);
  cudaGraphDestroy(graph);
}

inline void graphs(bool refusals) {
  cudaStream_t stream, side;
  cudaEvent_t event;
  cudaStreamCreate(&stream);
  cudaStreamCreate(&side);
  cudaEventCreate(&event);
  if (refusals) {
    graph_refusals(stream, side, event);
  } else {
    captured_graph(stream, side, event);
    built_graph(stream);
    Array<float> values(32);
    descend<<<1, 1>>>(values, 3);
    exact("children", values);
  }
  cudaEventDestroy(event);
  cudaStreamDestroy(side);
  cudaStreamDestroy(stream);
}
