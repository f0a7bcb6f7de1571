# Grades a class in four shards, and merges them. Save it as .github/workflows/class.yml in a private
# repository that holds the submissions and your labs. Set the variable WARPGRADE_REPOSITORY to the
# OWNER/NAME of a copy of Warpgrade, and for a private copy the secret WARPGRADE_TOKEN to a token that
# may read it. The secret SECRET_SEED, if set, is the seed of the lab's secret cases.
name: Grade the class
on: [push, workflow_dispatch]
permissions:
  contents: read

env:
  LAB: lab7
  CLASS: submissions/lab7
  WARPGRADE_REF: main # the build is cached under this name, so a tag is better

jobs:
  build:
    runs-on: ubuntu-24.04
    steps:
      - id: cache
        uses: actions/cache@v6
        with:
          path: .grader
          key: warpgrade-ubuntu-24.04-${{ env.WARPGRADE_REF }}
          lookup-only: true
      - if: steps.cache.outputs.cache-hit != 'true'
        uses: actions/checkout@v7
        with:
          repository: ${{ vars.WARPGRADE_REPOSITORY || 'set-the-variable/WARPGRADE_REPOSITORY' }}
          ref: ${{ env.WARPGRADE_REF }}
          token: ${{ secrets.WARPGRADE_TOKEN || github.token }}
          path: .grader
          persist-credentials: false
      - if: steps.cache.outputs.cache-hit != 'true'
        run: .grader/scripts/grade list

  shard:
    needs: build
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/cache/restore@v6
        with:
          path: .grader
          key: warpgrade-ubuntu-24.04-${{ env.WARPGRADE_REF }}
          fail-on-cache-miss: true
      - name: Grade
        env:
          SHARD: ${{ matrix.shard }}
          SHARDS: ${{ strategy.job-total }}
          SECRET_SEED: ${{ secrets.SECRET_SEED }}
        run: |
          if [ -n "$SECRET_SEED" ]; then
            export WARPGRADE_SECRET_SEED="$RUNNER_TEMP/seed"
            printenv SECRET_SEED >"$WARPGRADE_SECRET_SEED"
          fi
          # An ungraded student fails the merge, which first writes everyone's reports.
          .grader/scripts/grade "$LAB" --class "$CLASS" --backend cpu --shard "$SHARD/$SHARDS" \
            --json "shard-$SHARD.json" || test -s "shard-$SHARD.json"
      - uses: actions/upload-artifact@v7
        with:
          name: shard-${{ matrix.shard }}
          path: shard-${{ matrix.shard }}.json

  merge:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/cache/restore@v6
        with:
          path: .grader
          key: warpgrade-ubuntu-24.04-${{ env.WARPGRADE_REF }}
          fail-on-cache-miss: true
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
          merge-multiple: true
      - name: Merge
        run: .grader/scripts/grade merge shard-*.json --github --out results
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: results
          path: results
