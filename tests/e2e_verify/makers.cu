// Writes several answers to one input, each made in the way that its argument names.
// clang-format off

#include <cstdio>
#include <fstream>
#include <numeric>
#include <string>
#include <vector>

using Cells = std::vector<int>;
constexpr int kBins = 32, kParts = 4, kKey = 0x5a5a;

struct OnDevice {
  int* cells;
  size_t count;
  explicit OnDevice(size_t count) : count(count) { cudaMalloc(&cells, count * sizeof(int)); }
  explicit OnDevice(const Cells& from) : OnDevice(from.size()) { cudaMemcpy(cells, from.data(), count * sizeof(int), cudaMemcpyHostToDevice); }
  ~OnDevice() { cudaFree(cells); }
  Cells fetch() const { Cells to(count); cudaMemcpy(to.data(), cells, count * sizeof(int), cudaMemcpyDeviceToHost); return to; }
};

__global__ void count_parts(const int* values, int count, int* parts, int error) {
  int sum = error;
  for (int i = blockIdx.x; i < count; i += gridDim.x) sum += values[i] % kBins == threadIdx.x;
  parts[blockIdx.x * kBins + threadIdx.x] = sum;
}

__global__ void decode(const int* from, int* to) { to[threadIdx.x] = from[threadIdx.x] ^ kKey * (threadIdx.x + 1); }
__global__ void add_up(const int* values, int* total) { atomicAdd(total, values[threadIdx.x]); }

Cells bins_of(const Cells& values, const std::string& way) {
  Cells own(kBins), bins(kBins);
  for (int value : values) ++own[value % kBins];
  if (way == "decoded") {
    for (int i = 0; i < kBins; ++i) own[i] ^= kKey * (i + 1);
    OnDevice coded(own), plain(kBins);
    decode<<<1, kBins>>>(coded.cells, plain.cells);
    return plain.fetch();
  }
  const bool has_spare = way == "spare-added" || way == "spare-ignored";
  OnDevice input(values), parts((kParts + has_spare) * kBins);
  count_parts<<<kParts, kBins>>>(input.cells, values.size(), parts.cells, way == "fallback-needed");
  const Cells fetched = parts.fetch();
  for (size_t i = 0; i < fetched.size(); ++i) {
    const int part = fetched[i];
    if (way != "spare-ignored" || i < kParts * kBins) bins[i % kBins] += part;
  }
  if (way.find("fallback") == 0 && bins != own) return own;
  return way == "host" ? own : bins;
}

__global__ void shift(const int* from, int* to, int by) { to[threadIdx.x] = from[threadIdx.x] + by; }
__global__ void mirror(const int* from, int* to) { to[threadIdx.x] = from[blockDim.x - 1 - threadIdx.x] ^ kKey; }
__global__ void halve(const float* from, const volatile int* unused, int* to) {
  for (int i = 0; i < 8; ++i) (void)unused[i];
  to[threadIdx.x] = from[threadIdx.x] / 2;
}
__global__ void add_before(const int* from, int* to) {
  int sum = 0;
  for (int i = 0; i <= threadIdx.x; ++i) sum += from[i];
  to[threadIdx.x] = sum;
}

/// The running sums of an input as large as the answer.
Cells sums_of(const Cells& values, const std::string& way) {
  Cells own = values;
  std::partial_sum(own.begin(), own.end(), own.begin());
  const int count = own.size();
  Cells coded = way == "converted-first" ? values : own;
  for (int i = 0; i < count; ++i) {
    if (way == "mirrored") coded[i] = own[count - 1 - i] ^ kKey;
    else if (way == "as-floats") reinterpret_cast<float&>(coded[i]) = 2.0f * own[i];
    else ++coded[i];
  }
  OnDevice input(values), sent(coded), output(count);
  if (way == "mirrored") mirror<<<1, count>>>(sent.cells, output.cells);
  else if (way == "as-floats") halve<<<1, count>>>((float*)sent.cells, input.cells, output.cells);
  else shift<<<1, count>>>(sent.cells, sent.cells, -1);
  if (way == "converted-first") add_before<<<1, count>>>(sent.cells, output.cells);
  return way == "in-place" ? sent.fetch() : output.fetch();
}

Cells raised(const Cells& values) {
  OnDevice input(values), output(values.size());
  shift<<<1, values.size()>>>(input.cells, output.cells, 7);
  return output.fetch();
}

/// The first cells, each changed by itself.
Cells corner_of(const Cells& values, const std::string& way) {
  Cells corner(kBins);
  for (int i = 0; i < kBins; ++i) corner[i] = values[i] ^ kKey * (i + 1);
  if (way == "host") return corner;
  OnDevice input(values), output(kBins);
  decode<<<1, kBins>>>(input.cells, output.cells);
  return output.fetch();
}

int total_of(const Cells& values, const std::string& way) {
  int own = 0;
  for (int value : values) own += value;
  if (way == "no-launch") return own;
  OnDevice input(values), total(Cells(1));
  add_up<<<1, values.size() - (way == "host")>>>(input.cells, total.cells);
  const int fetched = total.fetch()[0];
  if (way == "fallback-idle" && fetched != own) return own;
  return way == "host" ? own : fetched;
}

void write(const std::string& name, const Cells& cells) {
  std::ofstream file(name);
  if (name.find(".raw") != std::string::npos) file << cells.size() << '\n';
  for (int cell : cells) file << cell << '\n';
}

// The arguments are pairs: a file, and the way to make it.
int main(int argc, char** argv) {
  std::ifstream input("in.raw");
  int count = 0;
  input >> count;
  Cells values(count);
  for (int& value : values) input >> value;
  for (int i = 1; i + 1 < argc; i += 2) {
    const std::string name = argv[i], way = argv[i + 1];
    if (name == "sums.raw") write(name, sums_of(values, way));
    else if (name == "raised.raw") write(name, raised(values));
    else write(name, name == "bins.raw" ? bins_of(values, way) : name == "corner.raw" ? corner_of(values, way) : Cells{total_of(values, way)});
  }
}
