# Grades a student's repository on every push. Save it there as .github/workflows/grade.yml. Set the
# variable WARPGRADE_REPOSITORY to the OWNER/NAME of a copy of Warpgrade, and for a private copy the
# secret WARPGRADE_TOKEN to a token that may read it. Students can read what their workflow can, so
# your own lab comes in their repository, from `grade handout LAB --out DIR`, and never in that copy.
name: Grade
on: [push, workflow_dispatch]
permissions:
  contents: read

env:
  LAB: lab7
  FAIL_UNDER: 100
  WARPGRADE_REF: main # the build is cached under this name, so a tag is better

jobs:
  grade:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - id: cache
        uses: actions/cache/restore@v6
        with:
          path: .grader
          key: warpgrade-ubuntu-24.04-${{ env.WARPGRADE_REF }}
      - if: steps.cache.outputs.cache-hit != 'true'
        uses: actions/checkout@v7
        with:
          repository: ${{ vars.WARPGRADE_REPOSITORY || 'set-the-variable/WARPGRADE_REPOSITORY' }}
          ref: ${{ env.WARPGRADE_REF }}
          token: ${{ secrets.WARPGRADE_TOKEN || github.token }}
          path: .grader
          persist-credentials: false
      - name: Set up Warpgrade
        run: .grader/scripts/grade show "$LAB"
      # Saved before grading, so that a failed grade does not cost the next push a build.
      - if: steps.cache.outputs.cache-hit != 'true'
        uses: actions/cache/save@v6
        with:
          path: .grader
          key: ${{ steps.cache.outputs.cache-primary-key }}
      - name: Grade
        run: >-
          .grader/scripts/grade "$LAB" . --backend cpu --github --out results
          --fail-under "$FAIL_UNDER"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: results
          path: results
