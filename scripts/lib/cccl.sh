# Fetches Thrust, CUB and libcu++ (CCCL) into the checkout, for cmake/Cccl.cmake. Debian's are too
# old for clang, so they come from conda-forge or from NVIDIA's own Python package.
# shellcheck shell=bash

has_cccl() {
  grep -qs '^#define THRUST_VERSION 3000' "${build:?}/share/warpgrade/cccl/thrust/version.h" \
    {"${root:?}"/.cache/cccl/{,nvidia/cu13/}include{,/cccl},/usr/local/cuda/include/cccl}/thrust/version.h
}

fetch_cccl() {
  local conda into=$root/.cache/cccl
  rm -rf "$into"
  python3 -m pip install --no-compile --no-deps --target "$into" nvidia-cuda-cccl==13.0.85 && return
  for conda in "${MAMBA_EXE:-}" micromamba mamba "${CONDA_EXE:-}" conda; do
    has "$conda" || continue
    "$conda" create -y -p "$into" --override-channels -c conda-forge --no-deps cccl=3.0.1
    return
  done
  return 1
}

# Tried once: every later build would otherwise wait for the network again.
install_cccl() {
  if has_cccl || [[ ${WARPGRADE_INSTALL:-} == none || -e $build/.offered-cccl ]]; then return; fi
  touch "$build/.offered-cccl"
  say "installing Thrust, CUB and libcu++ into $root/.cache/cccl"
  if fetch_cccl >"${log:?}" 2>&1; then
    forget_configuration
  else
    say "going on without Thrust, CUB and libcu++, which need pip or conda; the reason is in $log"
    say "to try again, delete $build/.offered-cccl"
  fi
}
