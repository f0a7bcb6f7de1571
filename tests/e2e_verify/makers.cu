// Writes several answers to one input, each made in the way that its argument names.
// clang-format off

#include <cstdio>
#include <fstream>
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
    write(name, name == "bins.raw" ? bins_of(values, way) : name == "corner.raw" ? corner_of(values, way) : Cells{total_of(values, way)});
  }
}
