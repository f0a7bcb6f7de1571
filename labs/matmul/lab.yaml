# yaml-language-server: $schema=../lab.schema.json
version: 1
title: Matrix multiplication
hand_in: [matmul.cu]
run: wb
generator: generate.cpp

inputs:
  - {file: input0.raw, type: float32}
  - {file: input1.raw, type: float32}
outputs:
  - {file: output.raw, type: float32, compare: bounds, bounds: bounds.raw, picture: error-map}

# A block of one thread for each cell is honest work: about 10 instructions a multiply-add.
limits: {instructions: 8M, time: 5s}

# A is m by k, and B is k by n.
cases:
  - name: one-cell
    about: 1 x 1 times 1 x 1
    points: 5
    params: {m: 1, k: 1, n: 1}
  - name: whole-tiles
    about: 32 x 32 times 32 x 32
    points: 10
    params: {m: 32, k: 32, n: 32}
  - name: off-the-tile
    about: 33 x 33 times 33 x 33
    points: 10
    params: {m: 33, k: 33, n: 33}
  - name: one-row
    about: 1 x 19 times 19 x 70
    points: 5
    params: {m: 1, k: 19, n: 70}
  - name: one-column
    about: 70 x 19 times 19 x 1
    points: 5
    params: {m: 70, k: 19, n: 1}
  - name: wide
    about: 13 x 7 times 7 x 141
    hint: Check that m, k and n are not mixed up, in the indices and in the grid.
    points: 10
    params: {m: 13, k: 7, n: 141}
  - name: tall
    about: 139 x 21 times 21 x 10
    points: 10
    params: {m: 139, k: 21, n: 10}
  - name: long-sums
    about: 9 x 1,031 times 1,031 x 5
    points: 10
    params: {m: 9, k: 1031, n: 5}
    # Room for a square grid that is sized by the longest side, which is wasteful but right.
    limits: {instructions: 500M}
  - name: large
    about: 192 x 128 times 128 x 160
    points: 15
    params: {m: 192, k: 128, n: 160}
    limits: {instructions: 100M, time: 15s}
  - name: secret
    points: 10
    secret: true
    params: {m: 67, k: 45, n: 83}

# An instruction does 32 multiply-adds at best. The host may rebuild C from what it copied back only
# if that was padded, or came in pieces. Kernels that read just as much as C holds were handed C,
# so no case may have A and B together of C's size.
rules:
  - name: tiling
    about: Tiles in shared memory cut the loads from global memory to a quarter or less
    hint: Have each block load a tile of A and a tile of B into __shared__ arrays, and sum from those.
    points: 20
    cases: [large]
    # Without tiles, each cell loads a row and a column: 8 * k bytes. Spare blocks load tiles too,
    # so there is a margin, and it is also enough that each loaded float is used four times.
    require: >
      shared_loads > 0 and
      (global_load_bytes / outputs <= 2.5 * k or shared_loads >= global_load_bytes)

speed:
  - name: side-4096
    about: 4096 x 4096 times 4096 x 4096, in float32 without tensor cores
    points: 20
    params: {n: 4096, values: whole, format: npy}
    outputs:
      - {file: output.raw, type: float32, compare: checker, checker: check_whole.cpp}
    limits: {time: 30s}
    baseline: baselines/cublas.cu
    baseline_name: cuBLAS
    zero_at: 5%
    full_at: 50%
    host_seconds: 0.5s
    flops: 2 * n * n * n
    bytes: 12 * n * n

solutions:
  - {file: naive.cu, misses: [tiling]}
  - {file: split_sums.cu, misses: [tiling]}
  - {file: wrong_grid_axes.cu, finding: wrong-answer}
  - {file: wrong_half_inputs.cu, finding: wrong-answer}
  - {file: wrong_one_barrier.cu, finding: shared-race}
  - {file: wrong_unguarded_tile.cu, finding: out-of-bounds}
