// Names much that the virtual GPU lacks, and reaches only what its argument says.

#include <cooperative_groups.h>
#include <cudnn.h>

#include <string>

#define CHECK(call) \
  if (cudnnStatus_t status = call; status != CUDNN_STATUS_SUCCESS) exit(1)

constexpr int kCells = 4096;
int cells[kCells];
texture<float, 1> old_texture;

struct Network {
  cudnnHandle_t handle = nullptr;
  int layers = 3;

  void open() { CHECK(cudnnCreate(&handle)); }  // library
};

template <class T>
__global__ void deduced(T*) {}

__global__ void count(int* out, bool clustered) {
  if (clustered) {
    auto cluster = cooperative_groups::this_cluster();  // kernel
    cluster.sync();
  }
  if (out == nullptr) *out = tex1Dfetch(old_texture, 0);
  if (out == nullptr) deduced<<<1, 1>>>(out);
  printf("%s ", cudaGetErrorString(cudaGetLastError()));
  *out = 4;
}

int main(int, char** argv) {
  const std::string reach = argv[1];
  Network network;
  cudaIpcMemHandle_t shared;
  int* out;
  cudaMallocManaged(&out, sizeof *out);
  if (reach == "library") network.open();
  if (reach == "call") cudaIpcGetMemHandle(&shared, out);  // call
  count<<<1, 1>>>(out, reach == "kernel");
  cudaDeviceSynchronize();
  printf("%d", *out + network.layers);
  cudaFree(out);
}
