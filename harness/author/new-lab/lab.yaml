# yaml-language-server: $schema=../lab.schema.json
version: 1
title: Vector addition
hand_in: [main.cu]
run: wb # or files, stdio, function
generator: generate.cpp

inputs:
  - {file: input0.raw, type: float32}
  - {file: input1.raw, type: float32}
outputs:
  - {file: output.raw, type: float32, absolute: 1e-6, relative: 1e-6}

limits: {instructions: 10M, time: 5s}

# The generator gets each case's params. A secret case runs for a class, or with --secret-seed FILE.
cases:
  - {name: one-value, points: 20, params: {n: 1}}
  - {name: off-the-block, points: 30, params: {n: 257}}
  - {name: large, points: 30, params: {n: 20000}}
  - {name: secret, points: 10, params: {n: 1234}, secret: true}

# A right answer that does not meet this was computed on the host, and earns nothing.
rules:
  - name: coalesced
    about: Neighbouring threads load neighbouring values
    hint: Let thread i work on element i.
    points: 10
    cases: [large]
    require: global_load_sectors <= 2 * global_load_sectors_needed

# Every file in solutions/ must get full marks, unless it is listed here.
solutions:
  - {file: wrong_no_bounds_check.cu, finding: out-of-bounds}
