// What the runtime API returns for right and wrong calls. With an argument, a kernel faults in the
// way that it names, and the calls after that are shown.

#include <cassert>
#include <cstdio>
#include <cstring>
#include <string>

// Each line shows the call's own code, then what cudaGetLastError gives.
#define SHOW(...) show(#__VA_ARGS__, (__VA_ARGS__))
#define LAUNCH(...) (__VA_ARGS__, show(#__VA_ARGS__, cudaPeekAtLastError()))

void show(std::string call, cudaError_t code) {
  for (size_t at; (at = call.find(' ')) != std::string::npos;) call.erase(at, 1);
  printf("%s = %d %d\n", call.c_str(), code, cudaGetLastError());
}

__device__ int variable[4];
__constant__ int constant[4];
__managed__ int managed_variable = 5;

__global__ void nothing() {}
__global__ void __launch_bounds__(64) bounded() {}
__global__ void add_to_managed() { managed_variable += constant[0] + variable[0]; }

__global__ void fault(int* data, char how) {
  if (how == 'a') assert(data == nullptr);
  if (how == 't') __trap();
  if (how == 'i') *static_cast<volatile int*>(data + (1ll << 33)) = 1;
  if (how == 'm') *reinterpret_cast<volatile int*>(reinterpret_cast<char*>(data) + 1) = 1;
}

int *device, *other_device, *pinned, *managed;
int host[64], other_host[64];
const size_t kBytes = sizeof host;

void allocations() {
  void* pointer;
  size_t pitch;
  SHOW(cudaMalloc(nullptr, 4));
  SHOW(cudaMalloc(&pointer, 0));
  SHOW(cudaMalloc(&pointer, 1ull << 50));
  SHOW(cudaMalloc(&pointer, -4));
  SHOW(cudaMallocHost(&pointer, 0));
  SHOW(cudaMallocManaged(&pointer, 0));
  SHOW(cudaMallocManaged(&pointer, 4, 0));
  SHOW(cudaHostAlloc(&pointer, 4, 99));
  SHOW(cudaMallocPitch(&pointer, &pitch, 100, 3));
  printf("pitch = %zu\n", pitch);
  SHOW(cudaFree(pointer));
  SHOW(cudaFree(pointer));
  SHOW(cudaMemcpy(pointer, host, 4, cudaMemcpyHostToDevice));
  SHOW(cudaFree(nullptr));
  SHOW(cudaFree(host));
  SHOW(cudaFree(device + 1));
  SHOW(cudaFree(pinned));
  SHOW(cudaFreeHost(nullptr));
  SHOW(cudaFreeHost(host));
  SHOW(cudaFreeHost(device));
  SHOW(cudaHostGetDevicePointer(&pointer, host, 0));
  SHOW(cudaHostGetDevicePointer(&pointer, pinned, 0));
  SHOW(cudaHostUnregister(host));
  SHOW(cudaHostUnregister(pinned));
  SHOW(cudaHostRegister(host, kBytes, 0));
  SHOW(cudaHostRegister(host, kBytes, 0));
  SHOW(cudaHostUnregister(host));
  SHOW(cudaStreamAttachMemAsync(0, device, 0, cudaMemAttachGlobal));
  printf("pointer_types =");
  for (int* each : {host, pinned, device, managed}) {
    cudaPointerAttributes attributes;
    cudaPointerGetAttributes(&attributes, each);
    printf(" %d:%d", attributes.type, attributes.device);
  }
  printf("\n");
}

/// Every direction, with every kind of memory on each side.
void directions() {
  const char* names[] = {"host", "pinned", "device", "managed"};
  int* sources[] = {host, pinned, device, managed};
  int* targets[] = {other_host, pinned + 32, other_device, managed + 32};
  int mark = 0;
  for (int pair = 0; pair < 16; ++pair) {
    printf("copy.%s.to.%s =", names[pair / 4], names[pair % 4]);
    for (int kind = 0; kind <= cudaMemcpyDefault; ++kind) {
      int arrived = 0;
      cudaMemcpy(sources[pair / 4], &++mark, 4, cudaMemcpyDefault);
      const cudaError_t code =
          cudaMemcpy(targets[pair % 4], sources[pair / 4], 4, cudaMemcpyKind(kind));
      cudaMemcpy(&arrived, targets[pair % 4], 4, cudaMemcpyDefault);
      printf(" %d:%d", code, arrived == mark);
    }
    printf("\n");
  }
  cudaGetLastError();
}

void copies() {
  static int large[1024];
  SHOW(cudaMemcpy(device, host, kBytes, cudaMemcpyKind(7)));
  SHOW(cudaMemcpy(device, large, kBytes + 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(large, device + 1, kBytes, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(large, pinned, kBytes + 4, cudaMemcpyDefault));
  SHOW(cudaMemcpy(nullptr, host, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, nullptr, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(variable, host, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, device + 1, 16, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpyAsync(host, device, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpyAsync(device, host, 4, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy2D(device, 16, host, 32, 32, 2, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2D(device, 16, host, 32, 32, 1, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2D(device, 128, host, 32, 32, 2, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2D(device, 128, host, 32, 32, 3, cudaMemcpyHostToDevice));
  SHOW(cudaMemset(host, 0, 4));
  SHOW(cudaMemset(pinned, 0, 4));
  SHOW(cudaMemset(nullptr, 0, 4));
  SHOW(cudaMemset(nullptr, 0, 0));
  SHOW(cudaMemset(device, 0, kBytes + 1));
  SHOW(cudaMemset2D(device, 16, 0, 32, 2));
  cudaMemcpy3DParms box = {};
  box.srcPtr = make_cudaPitchedPtr(host, 16, 16, 4);
  box.dstPtr = make_cudaPitchedPtr(device, 32, 32, 4);
  box.extent = make_cudaExtent(16, 4, 2);
  box.kind = cudaMemcpyHostToDevice;
  SHOW(cudaMemcpy3D(&box));
  SHOW((box.extent.width = 24, cudaMemcpy3D(&box)));
}

void symbols() {
  void* pointer;
  host[0] = 3;
  SHOW(cudaMemcpyToSymbol(constant, host, 16));
  SHOW(cudaMemcpyToSymbol(variable, host, 16));
  SHOW(cudaMemcpyToSymbol(constant, host, 20));
  SHOW(cudaMemcpyToSymbol(constant, host, 8, 12));
  SHOW(cudaMemcpyToSymbol("constant", host, 4));
  SHOW(cudaMemcpyToSymbol(device, host, 4));
  SHOW(cudaMemcpyToSymbol(constant, host, 4, 0, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpyFromSymbol(host, variable, 4, 0, cudaMemcpyHostToDevice));
  SHOW(cudaGetSymbolAddress(&pointer, host));
  SHOW(cudaGetSymbolAddress(&pointer, variable));
  SHOW(cudaFree(pointer));
  managed_variable *= 2;
  add_to_managed<<<1, 1>>>();
  cudaDeviceSynchronize();
  printf("managed_variable = %d\n", managed_variable);
}

void launches() {
  int blocks;
  cudaFuncAttributes attributes;
  LAUNCH(nothing<<<0, 1>>>());
  LAUNCH(nothing<<<1, 0>>>());
  LAUNCH(nothing<<<1, 1025>>>());
  LAUNCH(nothing<<<1, dim3(32, 33)>>>());
  LAUNCH(nothing<<<1, dim3(1, 1, 65)>>>());
  LAUNCH(nothing<<<dim3(1, 65536), 1>>>());
  LAUNCH(nothing<<<-1, 1>>>());
  LAUNCH(bounded<<<1, 65>>>());
  LAUNCH(nothing<<<1, 1, 48 << 10>>>());
  LAUNCH(nothing<<<1, 1, 49 << 10>>>());
  SHOW(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20));
  SHOW(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 64 << 10));
  LAUNCH(nothing<<<1, 1, 64 << 10>>>());
  SHOW(cudaLaunchKernel((void*)launches, 1, 1, nullptr, 0, 0));
  SHOW(cudaFuncGetAttributes(&attributes, (void*)launches));
  SHOW(cudaLaunchCooperativeKernel((void*)nothing, 100000, 256, nullptr, 0, 0));
  SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, nothing, 0, 0));
  SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, nothing, 200, 0));
  printf("blocks_of_200 = %d\n", blocks);
}

void devices_streams_and_events() {
  int value;
  float time;
  size_t limit;
  cudaDeviceProp properties;
  cudaStream_t stream;
  cudaEvent_t event, untimed, unrecorded;
  SHOW(cudaSetDevice(1));
  SHOW(cudaSetDevice(-1));
  SHOW(cudaGetDeviceCount(nullptr));
  SHOW(cudaGetDeviceProperties(&properties, 1));
  SHOW(cudaDeviceGetAttribute(&value, cudaDeviceAttr(0), 0));
  SHOW(cudaDeviceEnablePeerAccess(0, 0));
  SHOW(cudaDeviceDisablePeerAccess(1));
  SHOW(cudaSetDeviceFlags(cudaDeviceMapHost));
  SHOW(cudaDeviceGetLimit(&limit, cudaLimit(7)));
  SHOW(cudaStreamCreateWithFlags(&stream, 8));
  SHOW(cudaStreamDestroy(0));
  SHOW(cudaEventCreateWithFlags(&event, 64));
  cudaEventCreate(&event);
  cudaEventCreate(&unrecorded);
  cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming);
  cudaEventRecord(event);
  cudaEventRecord(untimed);
  cudaDeviceSynchronize();
  SHOW(cudaEventElapsedTime(&time, event, event));
  SHOW(cudaEventElapsedTime(&time, event, untimed));
  SHOW(cudaEventElapsedTime(&time, event, unrecorded));
  SHOW(cudaEventElapsedTime(nullptr, event, event));
  SHOW(cudaEventQuery(unrecorded));
  SHOW(cudaEventSynchronize(unrecorded));
  SHOW(cudaStreamWaitEvent(0, unrecorded));
  SHOW(cudaEventRecord(nullptr));
  SHOW(cudaEventDestroy(nullptr));
  cudaSetDevice(1);
  SHOW(cudaGetDevice(&value));  // a success leaves the last error alone
}

void after_fault(char how) {
  int count;
  void* pointer;
  LAUNCH(fault<<<1, 1>>>(device, how));
  SHOW(cudaDeviceSynchronize());
  SHOW(cudaGetLastError());
  SHOW(cudaMemcpy(host, device, 4, cudaMemcpyDeviceToHost));
  SHOW(cudaMalloc(&pointer, 4));
  LAUNCH(nothing<<<1, 1>>>());
  SHOW(cudaGetDeviceCount(&count));
  SHOW(cudaFree(device));
  SHOW(cudaDeviceReset());
}

int main(int argc, char** argv) {
  cudaMalloc(&device, kBytes);
  cudaMalloc(&other_device, kBytes);
  cudaMemset(other_device, 0, kBytes);
  cudaMallocHost(&pinned, kBytes);
  cudaMallocManaged(&managed, kBytes);
  if (argc > 1) return after_fault(argv[1][0]), 0;
  directions();
  copies();
  symbols();
  launches();
  devices_streams_and_events();
  allocations();
  for (int code : {0,   1,   2,   9,   12,  13,  21,  98,  101, 215, 400,
                   600, 700, 705, 710, 712, 713, 716, 719, 720, 998}) {
    printf("error.%d = %s: %s\n", code, cudaGetErrorName(cudaError_t(code)),
           cudaGetErrorString(cudaError_t(code)));
  }
}
