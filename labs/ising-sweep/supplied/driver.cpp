// The lab's main(). It reads settings.txt and start.npy, calls run_sweeps, and writes each sampled
// lattice to samples.npy, one below the other. In both files a word holds 32 spins of a row, lowest
// bit first, and a set bit is spin -1.

#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "ising_sweep.h"

namespace {

struct Settings {
  int rows, columns;
  float temperature;
  int warm_up, samples, sweeps;
  uint64_t seed;

  int row_words() const { return (columns + 31) / 32; }
};

void require(bool condition, const char* problem) {
  if (condition) return;
  std::fprintf(stderr, "%s\n", problem);
  std::exit(1);
}

Settings read_settings() {
  FILE* file = std::fopen("settings.txt", "r");
  require(file != nullptr, "cannot open settings.txt");
  Settings s{};
  const int found = std::fscanf(
      file, " rows %d columns %d temperature %f warm_up %d samples %d sweeps %d seed %" SCNu64,
      &s.rows, &s.columns, &s.temperature, &s.warm_up, &s.samples, &s.sweeps, &s.seed);
  require(found == 7, "settings.txt is incomplete");
  std::fclose(file);
  return s;
}

std::vector<int8_t> read_start(const Settings& settings) {
  std::vector<uint32_t> words(size_t(settings.rows) * settings.row_words());
  FILE* file = std::fopen("start.npy", "rb");
  // The words end the file, after a header of any length.
  require(file != nullptr && std::fseek(file, -4 * long(words.size()), SEEK_END) == 0 &&
              std::fread(words.data(), 4, words.size(), file) == words.size(),
          "cannot read start.npy");
  std::fclose(file);

  std::vector<int8_t> spins(size_t(settings.rows) * settings.columns);
  int8_t* spin = spins.data();
  const uint32_t* word = words.data();
  for (int row = 0; row < settings.rows; ++row) {
    for (int left = settings.columns; left > 0; left -= 32) {
      uint32_t bits = *word++;
      for (int i = std::min(left, 32); i > 0; --i, bits >>= 1) *spin++ = bits & 1 ? -1 : 1;
    }
  }
  return spins;
}

void append_sample(const Settings& settings, const int8_t* spin, std::vector<uint32_t>& words) {
  int stray_bits = 0;
  for (int row = 0; row < settings.rows; ++row) {
    for (int left = settings.columns; left > 0; left -= 32) {
      uint32_t bits = 0;
      for (int i = 0; i < std::min(left, 32); ++i, ++spin) {
        bits |= uint32_t(*spin < 0) << i;
        stray_bits |= (*spin + 1) & ~2;
      }
      words.push_back(bits);
    }
  }
  require(stray_bits == 0, "run_sweeps left a spin that is neither +1 nor -1");
}

void write_samples(const Settings& settings, const std::vector<uint32_t>& words) {
  char shape[118];
  std::snprintf(shape, sizeof shape,
                "{'descr': '<u4', 'fortran_order': False, 'shape': (%d, %d), }",
                settings.samples * settings.rows, settings.row_words());
  FILE* file = std::fopen("samples.npy", "wb");
  require(file != nullptr && std::fwrite("\x93NUMPY\x01\0\x76\0", 1, 10, file) == 10 &&
              std::fprintf(file, "%-117s\n", shape) > 0 &&
              std::fwrite(words.data(), 4, words.size(), file) == words.size() &&
              std::fclose(file) == 0,
          "cannot write samples.npy");
}

}  // namespace

int main() {
  const Settings settings = read_settings();
  std::vector<int8_t> spins = read_start(settings);
  uint64_t seed = settings.seed;
  const auto advance = [&](int sweeps) {
    // Far apart in every bit, so that a solution may add a sweep's number to its seed, or keep
    // half.
    seed = seed * 6364136223846793005U + 1442695040888963407U;
    run_sweeps(spins.data(), settings.rows, settings.columns, settings.temperature, sweeps,
               seed ^ (seed >> 32));
  };

  if (settings.warm_up > 0) advance(settings.warm_up);
  std::vector<uint32_t> words;
  for (int sample = 0; sample < settings.samples; ++sample) {
    advance(settings.sweeps);
    append_sample(settings, spins.data(), words);
  }
  write_samples(settings, words);
}
