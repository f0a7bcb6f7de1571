# yaml-language-server: $schema=../lab.schema.json
version: 1
title: The Ising model, one spin at a time
hand_in: [ising.cu]
run: files
generator: generate.cpp

inputs:
  - {file: input.txt, type: text}
outputs:
  - {file: energy.raw, type: int32, compare: exact, picture: line}
  - {file: lattice.raw, type: int32, compare: exact, picture: lattice}

# One thread summing the whole lattice twice a step is honest work: about 100 instructions a site.
limits: {instructions: 10M, time: 10s}

cases:
  - name: tiny
    about: 3 x 3, where all but one site touch an edge
    points: 10
    params: {rows: 3, cols: 3, steps: 40, temperature: 4}
  - name: cold
    about: 8 x 8 at T = 0.5, where flips that cost energy are refused
    points: 10
    params: {rows: 8, cols: 8, steps: 100, temperature: 0.5}
  - name: critical
    about: 16 x 16 at T = 2.269
    points: 10
    params: {rows: 16, cols: 16, steps: 150, temperature: 2.269}
  - name: wide
    about: 5 x 37
    hint: Check that rows and cols are not mixed up.
    points: 15
    params: {rows: 5, cols: 37, steps: 100, temperature: 3}
  - name: tall
    about: 35 x 6
    points: 15
    params: {rows: 35, cols: 6, steps: 100, temperature: 3}
  - name: many-blocks
    about: 50 x 70, more sites than one block has threads
    points: 10
    params: {rows: 50, cols: 70, steps: 100, temperature: 2}
    limits: {instructions: 100M, time: 20s}
  - name: side-1024
    about: 1024 x 1024 for 1,000 steps
    points: 5
    backend: gpu
    params: {rows: 1024, cols: 1024, steps: 1000, temperature: 2}
    limits: {time: 2min}
  - name: side-2048
    about: 2048 x 2048 for 1,000 steps
    points: 5
    backend: gpu
    params: {rows: 2048, cols: 2048, steps: 1000, temperature: 2}
    limits: {time: 5min, output: 64MiB}
  - name: secret
    points: 10
    secret: true
    params: {rows: 14, cols: 19, steps: 100, temperature: 2.5}

# Spins may be packed into bits, and a refused flip needs no new energy.
rules:
  - name: device-reduction
    about: The sites' energies are summed on the device
    hint: Reduce within each block, and copy back one sum or one for each block.
    points: 10
    cases: [many-blocks]
    require: bytes_to_host / steps <= rows * cols / 2
  - name: few-copies
    about: The lattice stays on the device between steps
    hint: Copy the lattice once. After that, flip the spin in a kernel or copy only that spin.
    points: 10
    cases: [many-blocks]
    require: bytes_to_device + bytes_within_device <= 32 * rows * cols + 64 * steps
  - name: launch-shape
    about: Blocks have at least 64 threads, and grids are not far larger than the lattice
    hint: Use blocks of 128 to 1,024 threads, and only as many blocks as the lattice needs.
    points: 10
    cases: [many-blocks]
    # A launch that does not sweep the lattice, such as one that flips a spin, may be tiny.
    require: >
      (threads / blocks >= 64 or (blocks <= 1 and global_loads <= rows * cols / 2)) and
      threads <= 4 * rows * cols

speed:
  - name: transfers
    about: Time in kernels and in copies, for 1024 x 1024 and 1,000 steps
    params: {rows: 1024, cols: 1024, steps: 1000, temperature: 2}
    limits: {time: 2min}

solutions:
  - {file: copies_everything.cu, misses: [device-reduction, few-copies]}
  - {file: wrong_bonds_twice.cu, finding: wrong-answer}
  - {file: wrong_square_only.cu, finding: wrong-answer}
  - {file: wrong_unsynchronised_sum.cu, finding: shared-race}
