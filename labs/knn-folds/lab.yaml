# yaml-language-server: $schema=../lab.schema.json
version: 1
title: Nearest neighbours over five folds, in OpenCL
language: opencl
hand_in: [knn_folds.cpp]
run: files
generator: generate.cpp

inputs:
  - {file: dataset.csv, type: int32}
  - {file: settings.txt, type: text}
outputs:
  - {file: predictions.raw, type: int32, compare: exact}
  - {file: accuracy.txt, type: text, compare: exact}

# A driver compiles the kernel on every run, which takes seconds on a slow machine.
limits: {time: 30s}

# Features run from 0 to `top`, within `noise` of their label's centre.
cases:
  - name: uneven-folds
    about: 23 rows, so the folds differ in size, with k = 3
    points: 25
    params: {rows: 23, k: 3, labels: 3, top: 100, noise: 100}
  - name: ties
    about: 47 rows of zeros and ones, where both tie rules decide predictions, with k = 4
    points: 25
    params: {rows: 47, k: 4, labels: 5, top: 1, noise: 1, ties: 1}
  - name: large-values
    about: 301 rows with features up to 10,000, ten labels and k = 15
    points: 20
    params: {rows: 301, k: 15, labels: 10, top: 10000, noise: 10000}
  - name: full-size
    about: 5,430 rows with k = 5
    points: 30
    params: {rows: 5430, k: 5, labels: 4, top: 255, noise: 200}
  - name: secret
    points: 10
    secret: true
    params: {rows: 58, k: 6, labels: 4, top: 3, noise: 3, ties: 1}

solutions:
  - {file: wrong_own_fold.cpp, finding: wrong-answer}
  - {file: wrong_tie_rule.cpp, finding: wrong-answer}
