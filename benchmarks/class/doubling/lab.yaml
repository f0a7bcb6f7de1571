# As small as a lab can be, so that the work around the cases is what gets measured.
version: 1
title: Doubling
inputs:
  - {file: input.raw, type: int32}
outputs:
  - {file: output.raw, type: int32, picture: histogram}
limits: {instructions: 100000, time: 1s, output: 64KiB}
cases:
  - {name: small, points: 40}
  - {name: large, points: 60}
