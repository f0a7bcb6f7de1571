#!/usr/bin/env bash
# Gradescope runs this once, as root, to make the image that grades every submission.
set -euo pipefail
source=${AUTOGRADER:-/autograder}/source
cd "$source/course"
chmod -R +x "$source/warpgrade/scripts"

# Ubuntu 22.04, the usual base image, has no clang 16, so there the tools come from conda-forge.
apt-get -q update
if [[ -z $(apt-cache search --names-only '^clang-(1[6-9]|2[0-9])$') ]]; then
  export WARPGRADE_INSTALL=conda
  if ! command -v micromamba; then
    apt-get -q install -y curl ca-certificates
    curl -fsSL -o /usr/local/bin/micromamba \
      https://github.com/mamba-org/micromamba-releases/releases/latest/download/micromamba-linux-64
    chmod +x /usr/local/bin/micromamba
  fi
fi

lab=$(<lab)
umask 022 # students' programs may run as another user, who needs the compilers and libraries
chmod -R a+rX "$source/warpgrade"
chmod a+x "$source" "$source/.."
"$source/warpgrade/scripts/grade" show "$lab"

# Grading the lab's own examples leaves precompiled headers and datasets in the image.
export WARPGRADE_CACHE=$source/cache
if [[ -f seed ]]; then export WARPGRADE_SECRET_SEED=$PWD/seed; fi
"$source/warpgrade/scripts/grade" "$lab" --backend cpu --no-sandbox || true
chmod 700 "$source/course"
