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

# One thread for each bin, each reading every value, is honest work: about 800 instructions a value.
# So are 1,024 blocks of one thread, each with its own bins: about 55M.
limits: {instructions: 80M, time: 5s}

cases:
  - name: one-value
    about: A single value
    points: 5
    params: {n: 1}
  - name: part-of-a-block
    about: 77 values
    points: 5
    params: {n: 77}
  - name: one-past-a-block
    about: 1,025 values
    points: 10
    params: {n: 1025}
  - name: spread
    about: 4,999 values over all the bins
    points: 10
    params: {n: 4999}
  - name: first-and-last-bin
    about: Only the values 0 and 4095
    points: 10
    params: {n: 151, pattern: ends}
  - name: one-bin
    about: The same value 2,050 times
    points: 10
    params: {n: 2050, pattern: one-bin}
  - name: around-127
    about: Bins with 126, 127, 128 and 256 values
    points: 10
    params: {n: 1500, pattern: around-127}
  - name: across-blocks
    about: Bins that pass 127 only when the blocks' counts are added
    hint: Limit each bin after every block has added to it, such as in a second kernel.
    points: 10
    params: {n: 20011, pattern: scattered}
  - name: large
    about: 500,000 values, with rare bins, full bins and one count above 65,535
    hint: Check that your threads reach every value, and that no count can overflow.
    points: 20
    params: {n: 500000, pattern: half-rare, heavy: 65540}
    limits: {instructions: 800M, time: 30s}
  - name: secret
    points: 10
    secret: true
    params: {n: 9973, pattern: scattered}

# Half the input's bytes, since values fit in 16 bits. Kernels that count with atomics have done
# the work even if the host then merges or clamps their bins. Kernels without atomics that read
# just one table of bins, a few times at most, were handed the counts, so no case has 4,096 values.
rules:
  - name: private-bins
    about: Each block counts into its own bins in shared memory
    hint: Count with atomicAdd into a __shared__ array, then add that array to the global bins.
    points: 10
    cases: [spread]
    # The values are counted in shared memory, and the bins are then read from it.
    require: >
      shared_atomics >= inputs / 2 and shared_bytes >= 256 and
      shared_loads + shared_atomics >= inputs + outputs / 2

# Private bins and a few dozen blocks earn all of these. The leaderboard shows who went further.
speed:
  - name: spread-out
    about: 2^28 values, nearly all spread evenly over half of the bins
    points: 10
    params: {n: 268435456, pattern: half-rare, format: npy}
    limits: {time: 20s, memory: 4GiB}
    baseline: baselines/cub.cu
    baseline_name: CUB
    zero_at: 10%
    full_at: 30%
    host_seconds: 0.06s
    bytes: 4 * n
  - name: skewed
    about: 2^28 values, a third of them in four bins
    points: 10
    params: {n: 268435456, pattern: skewed, format: npy}
    limits: {time: 20s, memory: 4GiB}
    baseline: baselines/cub.cu
    baseline_name: CUB
    zero_at: 10%
    full_at: 30%
    host_seconds: 0.06s
    bytes: 4 * n

solutions:
  - {file: global_atomics.cu, misses: [private-bins]}
  - {file: wrong_clamp_before_merge.cu, finding: wrong-answer}
  - {file: wrong_endless_loop.cu, finding: timeout}
  - {file: wrong_host_counts.cu, finding: no-kernel}
  - {file: wrong_missing_barrier.cu, finding: shared-race}
  - {file: wrong_no_bounds_check.cu, finding: out-of-bounds}
  - {file: wrong_plain_increment.cu, finding: global-race}
  - {file: wrong_uncleared_bins.cu, finding: uninitialized-read}
