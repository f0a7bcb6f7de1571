# Keeps build/ current. The caller sets $root. Everything here talks on standard error only, since
# standard output may be promised to --json.
# shellcheck shell=bash

build=${root:?}/build
tools=$root/.cache/tools # the conda-forge environment, if there is one
log=$build/setup.log

say() { printf 'set-up: %s\n' "$*" >&2; }

# Status 3, as for any failure of the grader's own: 1 would mean that points were lost.
fail() {
  say "$@"
  exit 3
}

# Runs a command, and shows the end of its output only if it fails.
quietly() {
  "$@" >"$log" 2>&1 && return
  tail -n 40 "$log" >&2
  return 1
}

use_tools() {
  if [[ -e $tools/.complete && $PATH != "$tools/bin:"* ]]; then export PATH=$tools/bin:$PATH; fi
}

# A compiler can take a gigabyte.
build_jobs() {
  local cores gigabytes
  cores=$(nproc)
  gigabytes=$(awk '/^MemAvailable:/ { print int($2 / 1048576) }' /proc/meminfo)
  echo "${CMAKE_BUILD_PARALLEL_LEVEL:-$((gigabytes < 1 ? 1 : gigabytes < cores ? gigabytes : cores))}"
}

# is_current STAMP: it was made in this checkout, and no source has changed since. This takes a few
# milliseconds, where asking the build tool takes a hundred.
is_current() {
  [[ -f $1 && -x $build/grade && $(<"$1") == "$root" ]] &&
    [[ -z $(find "$root"/{CMakeLists.txt,cmake,harness,scripts} -cnewer "$1" -print -quit) ]]
}

cached() { sed -n "s/^$1:[A-Z]*=//p" "$build/CMakeCache.txt" 2>/dev/null; }

forget_configuration() { rm -rf "$build"/{CMakeCache.txt,CMakeFiles}; }

configure() {
  local target=$1 options=()
  # CMake refuses a build folder that has moved.
  [[ $(cached CMAKE_HOME_DIRECTORY) -ef $root ]] || forget_configuration
  [[ -f $build/build.ninja || -f $build/Makefile ]] || forget_configuration
  if [[ ! -f $build/CMakeCache.txt ]]; then
    options+=(-G Ninja -DWARPGRADE_TESTS=OFF)
    if [[ -e $tools/.complete ]]; then
      options+=("-DCMAKE_PREFIX_PATH=$tools" "-DCMAKE_C_COMPILER=$tools/bin/gcc"
        "-DCMAKE_CXX_COMPILER=$tools/bin/g++")
    fi
  fi
  if [[ $target == all && $(cached WARPGRADE_TESTS) != ON ]]; then options+=(-DWARPGRADE_TESTS=ON); fi
  if [[ -n ${WARPGRADE_WERROR:-} && $(cached WARPGRADE_WERROR) != "$WARPGRADE_WERROR" ]]; then
    options+=("-DWARPGRADE_WERROR=$WARPGRADE_WERROR")
  fi
  ((${#options[@]} == 0)) || quietly cmake -S "$root" -B "$build" "${options[@]}" ||
    fail "CMake could not configure the build; its output is in $log"
}

compile() {
  local command=(cmake --build "$build" --target "$1" --parallel "$(build_jobs)")
  [[ -x $build/grade ]] || say "building Warpgrade; the first time takes a few minutes"
  if [[ -t 2 ]]; then "${command[@]}" >&2; else quietly "${command[@]}"; fi || fail "the build failed"
}

# exclusively COMMAND...: runs it in a subshell, while no other set-up runs in this checkout.
exclusively() {
  mkdir -p "$build" 2>/dev/null || true
  [[ -w $build ]] || fail "cannot write to $build"
  (
    if ! flock -n 9; then
      say "waiting for another set-up in this checkout"
      flock 9
    fi
    # shellcheck source=scripts/lib/packages.sh
    source "$root/scripts/lib/packages.sh"
    # shellcheck source=scripts/lib/cccl.sh
    source "$root/scripts/lib/cccl.sh"
    "$@"
  ) 9<"$build" </dev/null >&2 || exit 3
  use_tools
}

# install_packages GROUP...: the groups are in packages.sh.
install_packages() {
  use_tools
  exclusively install_missing "$@"
}

# Puts the programs of requirements.txt on the PATH, from an environment in the checkout.
use_python_tools() {
  local venv=$root/.cache/python wanted=$root/scripts/lib/requirements.txt
  if ! cmp -s "$wanted" "$venv/requirements.txt"; then
    install_packages python
    quietly python3 -m venv "$venv" || fail "could not make a Python environment in $venv"
    quietly "$venv/bin/pip" install --no-compile --requirement "$wanted" ||
      fail "could not install the programs of $wanted"
    cp "$wanted" "$venv"
  fi
  export PATH=$PATH:$venv/bin
}

refresh() {
  local stamp=$1 target=$2
  shift 2
  if [[ $target == product ]] && is_current "$stamp"; then return; fi
  # Dated before the build, so that a file saved meanwhile counts as changed.
  echo "$root" >"$stamp.new"
  install_missing "$@"
  install_cccl
  configure "$target"
  compile "$target"
  mv "$stamp.new" "$stamp"
}

# prepare TARGET GROUP...: installs the groups' packages and builds the CMake target.
prepare() {
  local stamp
  stamp=$build/.ready-$(IFS=- && echo "${*:2}")
  use_tools
  if [[ $1 != product ]] || ! is_current "$stamp"; then exclusively refresh "$stamp" "$@"; fi
}
