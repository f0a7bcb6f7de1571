// Judges the lattices that the driver saved. Nothing that a program prints or computes about them
// is used: every figure is measured here.

#include <kit/checker.h>

#include "physics.h"

namespace {

std::string describe(const ising::Measurement& measurement) {
  char text[200];
  std::snprintf(text, sizeof text, "%s is %.4f, and should be %.4f +/- %.4f", measurement.name,
                measurement.value, measurement.exact, ising::kAllowedSpreads * measurement.spread);
  return text;
}

int judge(const std::vector<ising::Measurement>& measurements, const std::string& circumstances) {
  std::string faults;
  for (const ising::Measurement& measurement : measurements) {
    if (measurement.passes()) continue;
    faults += (faults.empty() ? circumstances + ", " : "; ") + describe(measurement);
    if (faults.find(';') != std::string::npos) break;  // two are enough to go on
  }
  return faults.empty() ? kit::Checker::right() : kit::Checker::wrong(faults);
}

}  // namespace

int main(int argc, char** argv) {
  const kit::Checker check(argc, argv);
  const int rows = check.integer("rows");
  const int columns = check.integer("columns");
  const size_t count = check.integer("samples");
  const size_t width = ising::row_words(columns);
  const auto answer = check.answer<uint32_t>();
  if (answer.rows != count * rows || answer.cols != width) {
    return check.wrong("the samples do not have the size that the lab's driver gives them");
  }

  if (check.has("overlap")) {
    const auto start = check.input<uint32_t>(1);
    return judge(ising::measure_quench(start.values, answer.values, width, check),
                 "after " + check.text("sweeps") + " sweeps");
  }

  std::vector<ising::Lattice> samples;
  for (size_t i = 0; i < count; ++i) {
    samples.push_back(ising::unpacked(&answer.values[i * rows * width], rows, columns));
    if (i > 0 && samples[i] == samples[i - 1]) {
      return check.wrong(
          "a call of run_sweeps left the lattice exactly as it was: check that it is copied back, "
          "that one colour is updated at a time, and that the random numbers depend on the seed");
    }
  }
  return judge(ising::measure_equilibrium(samples, check), "at T = " + check.text("temperature"));
}
