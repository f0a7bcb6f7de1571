// Prints the figures that a new or changed case needs in lab.yaml. See calibration.md.

#include "calibration.h"

int main(int argc, char** argv) {
  const kit::Params params(argv + 1, argv + argc);
  std::puts("      mean  deviation | in assumed spreads: bias deviation worst");
  for (const ising::Scatter& scatter : ising::calibrate(params, params.integer("seeds"))) {
    std::printf("%10.6f %10.6f | %24.2f %9.2f %5.2f  %s\n", scatter.mean, scatter.deviation,
                scatter.bias, scatter.relative_deviation, scatter.worst, scatter.assumed.name);
  }
}
