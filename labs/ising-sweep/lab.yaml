# yaml-language-server: $schema=../lab.schema.json
version: 1
title: "Ising model: checkerboard sweeps"
hand_in: [ising_sweep.cu]
run: function
function: run_sweeps
generator: generate.cpp

inputs:
  - {file: settings.txt, type: text}
  - {file: start.npy, type: uint32}
outputs:
  - {file: samples.npy, type: uint32, compare: checker, checker: check.cpp}

limits: {instructions: 300M}

# `start` is the first lattice's mean spin. calibration.md says where the spreads come from.
cases:
  - name: cold
    about: Well below the critical temperature, nearly all spins agree
    points: 15
    params: {rows: 64, columns: 64, temperature: 1.8, start: 0.9, warm_up: 104, samples: 64,
             sweeps: 8, energy_spread: 0.0029, magnetisation_spread: 0.0011}
  - name: cool
    about: A wide lattice that starts, and stays, mostly -1
    points: 20
    params: {rows: 48, columns: 96, temperature: 2.0, start: -0.9, warm_up: 104, samples: 64,
             sweeps: 8, energy_spread: 0.0043, magnetisation_spread: 0.0023}
  - name: warm
    about: Above the critical temperature, a tall lattice loses the order that it starts with
    points: 20
    params: {rows: 70, columns: 50, temperature: 2.8, start: 1, warm_up: 104, samples: 64,
             sweeps: 8, energy_spread: 0.0053, magnetisation_spread: 0.014}
  - name: hot
    about: Most flips are accepted, and the sizes fit no block
    points: 15
    params: {rows: 26, columns: 134, temperature: 4.0, start: 0, warm_up: 104, samples: 64,
             sweeps: 8, energy_spread: 0.0044, magnetisation_spread: 0.0053}

# Even with a bit for each spin, a warp needs over 16 instructions to update 1,024 of them.
rules:
  - name: stays-on-the-device
    about: Copies the lattice once each way in a call, and makes its random numbers on the device
    hint: Copy before the first sweep and after the last, and call the generator in the kernel.
    points: 10
    cases: [cold]
    require: (bytes_to_device + bytes_to_host) / (rows * columns * (samples + 1)) <= 14

speed:
  - name: quench
    about: 100 sweeps of a 16384 x 16384 lattice
    points: 20
    params: {rows: 16384, columns: 16384, temperature: 2.0, warm_up: 0, samples: 1, sweeps: 100,
             energy: -1.65664, energy_spread: 0.0002, overlap: 0.00431, overlap_spread: 0.00008}
    limits: {time: 30s, output: 64MiB}
    baseline: solutions/plain.cu
    baseline_name: a plain checkerboard kernel
    zero_at: 0.5
    full_at: 4
    host_seconds: 2s
    flips: rows * columns * sweeps
    # With a bit for each spin, a flip reads a bit of each colour and writes one.
    bytes: rows * columns * sweeps * 3 / 8

solutions:
  - {file: wrong_temperature_factor.cu, finding: wrong-answer}
  - {file: wrong_both_colours.cu, finding: wrong-answer}
  - {file: wrong_prints_the_formula.cu, finding: wrong-answer}
