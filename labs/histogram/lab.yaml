# yaml-language-server: $schema=../lab.schema.json
version: 1
title: Histogram with saturating bins
aliases: [lab7]
hand_in: [histogram.cu]
run: wb
generator: generate.cpp

inputs:
  - {file: input.raw, type: uint32}
outputs:
  - {file: output.raw, type: uint32, compare: exact, picture: histogram}

limits: {instructions: 10M}

cases:
  - name: one-value
    points: 90
    params: {n: 1, pattern: uniform}

kernel_work: input_bytes_read >= inputs and answer_bytes_from_kernels >= output_bytes / 2

rules:
  - name: private-bins
    about: Counts in shared memory, and merges each block's bins into the global ones
    points: 10
    cases: [one-value]
    require: shared_atomics + shared_stores > 0
