# yaml-language-server: $schema=../lab.schema.json
version: 1
title: Which powers equal N?
hand_in: [power_search.cu]
run: files
generator: generate.cpp

inputs:
  - {file: input.txt, type: text}
outputs:
  - {file: out.txt, type: text, compare: lines}

# Raising every base to every degree from scratch takes about a million instructions.
limits: {instructions: 20M, time: 5s}

# N is base^degree + offset, modulo 2^64.
params: {limit: 100}
cases:
  - name: small
    about: N = 4096, which is five different powers
    points: 10
    params: {base: 2, degree: 12, limit: 20}
  - name: several
    about: N = 3^36, with five answers
    points: 15
    params: {base: 3, degree: 36}
  - name: last-base
    about: N = 999^6
    points: 10
    params: {base: 999, degree: 6}
  - name: base-too-large
    about: N = 10^9, where 1000^3 is not an answer
    points: 5
    params: {base: 10, degree: 9}
  - name: none
    about: N = 997, a prime
    points: 5
    params: {base: 997, degree: 1}
  - name: one-off
    about: N = 7^22 + 1, which a double cannot tell from 7^22
    hint: Compare whole numbers. A double has only 53 bits.
    points: 10
    params: {base: 7, degree: 22, offset: 1}
  - name: degree-limit
    about: N = 5^20 with degrees up to 10, so 25^10 is an answer and 5^20 is not
    hint: The highest degree in input.txt is allowed, and none above it.
    points: 15
    params: {base: 5, degree: 20, limit: 10}
  - name: wraps-around
    about: N equals 997^7 only modulo 2^64
    hint: A product that overflows wraps around at 2^64. Stop before a power would pass N.
    points: 10
    params: {base: 997, degree: 7}
  - name: largest-power-of-two
    about: N = 2^62, which 6^62 also equals modulo 2^64
    hint: Powers up to 2^63 - 1 count, and those that overflow and wrap around at 2^64 do not.
    points: 10
    params: {base: 2, degree: 62}
  - name: degree-7900
    about: N = 3^39, with degrees up to 7,900
    points: 10
    backend: gpu
    params: {base: 3, degree: 39, limit: 7900}
    limits: {time: 20s}
  - name: secret
    points: 10
    secret: true

# N usually reaches the kernel as an argument, and with no answers it may have nothing to write.

rules:
  - name: parallel
    about: The search is shared among threads
    hint: Give each base, or each degree, a thread of its own.
    points: 10
    cases: [several]
    # Threads that only wait or exit add next to nothing to the first count.
    require: threads >= 32 and thread_instructions >= 3 * busiest_warp_instructions

speed:
  - name: against-the-cpu
    about: Degrees up to 7,900, beside the CPU reference's time
    params: {limit: 7900}
    limits: {time: 20s}

solutions:
  - {file: wrong_floating_point.cu, finding: wrong-answer}
  - {file: wrong_overflow.cu, finding: wrong-answer}
  - {file: wrong_shared_counter.cu, finding: global-race}
