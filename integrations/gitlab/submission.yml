# Grades a student's repository on every push. Save it there as .gitlab-ci.yml, and set the CI/CD
# variable WARPGRADE_URL to the git address of your copy of Warpgrade, with a token if it is private.
variables:
  LAB: lab7
  FAIL_UNDER: "100"
  WARPGRADE_REF: main # the build is cached under this name, so a tag is better

grade:
  image: debian:12
  cache:
    key: warpgrade-debian-12-$WARPGRADE_REF
    paths: [.grader]
    when: always
  before_script:
    - apt-get -q update && apt-get -q install -y --no-install-recommends git ca-certificates
    - test -d .grader || git clone --depth 1 --branch "$WARPGRADE_REF" "$WARPGRADE_URL" .grader
  script:
    - .grader/scripts/grade "$LAB" . --backend cpu --out results --fail-under "$FAIL_UNDER"
  artifacts:
    when: always
    paths: [results]
    reports:
      junit: results/junit.xml
