# yaml-language-server: $schema=../lab.schema.json
version: 1
title: Scan and stream compaction
hand_in: [compact.cu]
run: wb
generator: generate.cpp

inputs:
  - {file: input.raw, type: int32}
outputs:
  - {file: output.raw, type: int32, compare: exact}

# The starter can compare with Thrust. The answer itself must come from the student's kernels.
library_use: {thrust: check, cub: check}

limits: {instructions: 10M, time: 5s}

cases:
  - name: one-value
    about: A single value, which is kept
    points: 5
    params: {n: 1, percent: 100}
  - name: part-of-a-block
    about: 77 values, half of them kept
    points: 10
    params: {n: 77, percent: 50}
  - name: one-past-a-block
    about: 1,025 values, all kept
    hint: An exclusive scan's last element leaves out the last flag.
    points: 15
    params: {n: 1025, percent: 100}
  - name: sparse
    about: 9,001 values, with whole blocks that keep none
    points: 15
    params: {n: 9001, percent: 1}
  - name: three-levels
    about: 300,007 values
    hint: There may be more block totals than one block can scan.
    points: 30
    params: {n: 300007, percent: 50}
    limits: {instructions: 200M, time: 20s}
  - name: secret
    points: 15
    secret: true
    params: {n: 20011, percent: 30}
    limits: {instructions: 20M}

rules:
  - name: scan-on-chip
    about: The scan does not go to global memory at every step
    hint: Scan each block's part in shared memory or with shuffles, then scan the blocks' totals.
    points: 10
    cases: [sparse]
    # One pass over global memory for each of the 14 steps would store 56 bytes a value.
    # Naming `launches` makes it a limit on their sum.
    require: launches > 0 and global_store_bytes <= 32 * inputs

solutions:
  - {file: wrong_one_barrier.cu, finding: shared-race}
  - {file: wrong_thrust_scans.cu, finding: forbidden-library}
