#pragma once

#include <stdint.h>

/// Applies `sweeps` checkerboard Metropolis sweeps to a periodic lattice, on the GPU.
///
/// `spins` is in host memory: rows x columns values of +1 or -1, row after row. Both sizes are
/// even. Each call has a new `seed`, from which its random numbers must follow.
void run_sweeps(int8_t* spins, int rows, int columns, float temperature, int sweeps, uint64_t seed);
