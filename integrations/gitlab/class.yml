# Grades a class in four shards, and merges them. Save it as .gitlab-ci.yml in a private project that
# holds the submissions, and set the CI/CD variable WARPGRADE_URL to the git address of your copy of
# Warpgrade, with a token if it is private. A variable WARPGRADE_SECRET_SEED of the type File is the
# secret cases' seed.
stages: [grade, merge]

variables:
  LAB: lab7
  CLASS: submissions/lab7
  WARPGRADE_REF: main # the build is cached under this name, so a tag is better

default:
  image: debian:12
  cache:
    key: warpgrade-debian-12-$WARPGRADE_REF
    paths: [.grader]
    when: always
  before_script:
    - apt-get -q update && apt-get -q install -y --no-install-recommends git ca-certificates
    - test -d .grader || git clone --depth 1 --branch "$WARPGRADE_REF" "$WARPGRADE_URL" .grader

shard:
  stage: grade
  parallel: 4
  script:
    # An ungraded student fails the merge, which first writes everyone's reports.
    - >-
      .grader/scripts/grade "$LAB" --class "$CLASS" --backend cpu
      --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --json "shard-$CI_NODE_INDEX.json"
      || test -s "shard-$CI_NODE_INDEX.json"
  artifacts:
    paths: [shard-*.json]

merge:
  stage: merge
  when: always
  script:
    - .grader/scripts/grade merge shard-*.json --out results
  artifacts:
    when: always
    paths: [results]
    reports:
      junit: results/junit.xml
