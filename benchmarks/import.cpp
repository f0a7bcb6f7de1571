#include <fmt/format.h>
#include <wb.h>

#include <ctime>
#include <random>

#include "base/error.h"
#include "base/text.h"
#include "benchmark.h"

namespace warpgrade::benchmark {
namespace {

using Floats = std::unique_ptr<float[], decltype(&std::free)>;

/// With six decimals, as libwb's generators write them.
void write_floats(const fs::path& path, int count) {
  std::mt19937 random(1);
  std::uniform_real_distribution<float> values(-100, 100);
  std::string text = fmt::format("{}\n", count);
  for (int i = 0; i < count; ++i)
    fmt::format_to(std::back_inserter(text), "{:.6f}\n", values(random));
  write_file(path, text);
}

Floats read_with_fscanf(const fs::path& path) {
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "r"), std::fclose);
  int count = 0;
  if (!file || std::fscanf(file.get(), "%d", &count) != 1) throw GraderFailure("fscanf failed");
  Floats values(static_cast<float*>(std::malloc(count * sizeof(float))), std::free);
  for (int i = 0; i < count; ++i) {
    if (std::fscanf(file.get(), "%f", &values[i]) != 1) throw GraderFailure("fscanf failed");
  }
  return values;
}

double processor_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

}  // namespace

Rows import_floats(const Settings& settings) {
  const int count = settings.quick ? 500'000 : 10'000'000;
  const TempDir folder;
  const fs::path path = folder.path() / "input.raw";
  write_floats(path, count);
  std::vector<double> ours;
  std::vector<double> theirs;
  for (int i = 0; i < settings.repeats; ++i) {
    int imported_count = 0;
    const double start = processor_seconds();
    const Floats imported(wbImport(path.c_str(), &imported_count), std::free);
    const double middle = processor_seconds();
    const Floats scanned = read_with_fscanf(path);
    theirs.push_back(processor_seconds() - middle);
    ours.push_back(middle - start);
    if (imported_count != count ||
        !std::equal(imported.get(), imported.get() + count, scanned.get())) {
      throw GraderFailure("wbImport and fscanf read different values");
    }
  }
  return {faster_row(fmt::format("`wbImport` of {} floats", with_commas(count)), median(ours),
                     "an `fscanf` loop", median(theirs))};
}

}  // namespace warpgrade::benchmark
