# yaml-language-server: $schema=../lab.schema.json
version: 1
title: Matrix multiplication behind a C function
hand_in: [calcul_cuda.cu]
run: function
function: matrixMulOnDevice
generator: ../matmul/generate.cpp
params: {range: 10}

inputs:
  - {file: input0.raw, type: float32}
  - {file: input1.raw, type: float32}
outputs:
  - {file: output.raw, type: float32, compare: bounds, bounds: bounds.raw, picture: error-map}

limits: {instructions: 8M, time: 5s}

cases:
  - {name: width-1, points: 10, params: {n: 1}}
  - {name: width-7, points: 15, params: {n: 7}}
  - {name: width-32, points: 15, params: {n: 32}}
  - {name: width-33, points: 20, params: {n: 33}}
  - {name: width-100, points: 30, params: {n: 100}, limits: {instructions: 40M}}
  - {name: secret, points: 10, secret: true, params: {n: 61}}

# Kernels that read only half of the input's size were handed the product.
rules:
  - name: coalesced
    about: Neighbouring threads load neighbouring cells
    hint: Take the column from threadIdx.x and the row from threadIdx.y, in blocks at least 8 wide.
    points: 10
    cases: [width-32]
    require: >
      threads >= 16 * warps and (global_load_sectors <= 4 * global_load_requests or
      global_load_sectors < 2 * global_load_sectors_needed)

solutions:
  - {file: row_per_thread.cu, misses: [coalesced]}
  - {file: wrong_one_block.cu, finding: bad-launch}
  - {file: wrong_swapped_operands.cu, finding: wrong-answer}
