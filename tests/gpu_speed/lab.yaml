# The histogram lab, cut down to make timing quick. The test adds its generator and baseline.
version: 1
title: Timed histogram
run: wb
generator: generate.cpp
inputs:
  - {file: input.raw, type: uint32}
outputs:
  - {file: output.raw, type: uint32, compare: exact}
cases:
  - {name: small, points: 10, params: {n: 5000}}
speed:
  - name: large
    points: 10
    params: {n: 100000000, pattern: half-rare, format: npy}
    limits: {time: 5s}
    baseline: baseline.cu
    zero_at: 10%
    full_at: 50%
    host_seconds: 0.06s
    bytes: 4 * n
