# Finds and installs missing packages, for build.sh. The routes, in order: apt as root; apt through
# sudo, with consent; a conda-forge environment in the checkout; else the command is printed.
# WARPGRADE_INSTALL=apt, conda or none picks one.
# shellcheck shell=bash

# Warpgrade works without a package marked "wanted". CLANG and TIDY stand for the best versions
# that apt has.
# conda-forge's compilers are pinned to ones that clang's CUDA mode and nvcc both accept.
packages='
product | needed | has_compiler                 | g++                | gxx=13 sysroot_linux-ARCH=2.28
product | needed | has_cmake                    | cmake              | cmake
product | needed | has ninja                    | ninja-build        | ninja
product | needed | has_clang                    | CLANG              | clangxx=19 compiler-rt=19
product | needed | has_header spdlog/spdlog.h   | libspdlog-dev      | spdlog>=1.16
product | needed | has_header fmt/core.h        | libfmt-dev         | fmt
product | needed | has_header yaml-cpp/yaml.h   | libyaml-cpp-dev    | yaml-cpp
product | needed | has_header CLI/CLI.hpp       | libcli11-dev       | cli11
product | needed | has_header nlohmann/json.hpp | nlohmann-json3-dev | nlohmann_json
product | needed | has_header archive.h         | libarchive-dev     | libarchive
product | needed | has_header utf8proc.h        | libutf8proc-dev    | libutf8proc
product | needed | has_header pugixml.hpp       | libpugixml-dev     | pugixml
product | needed | has_header unicode/ucal.h    | libicu-dev         | icu
product | needed | has xml2-config              | libxml2-dev        | libxml2-devel
product | needed | has_header openssl/evp.h     | libssl-dev         | openssl
product | needed | has_header seccomp.h         | libseccomp-dev     | libseccomp
product | needed | has_header eigen3/Eigen/Core | libeigen3-dev      | eigen
product | needed | has_header elfutils/libdw.h  | libdw-dev          | elfutils
product | needed | has make                     | make               | make
product | wanted | has_pip                      | python3-pip        |
product | wanted | has bwrap                    | bubblewrap         | bubblewrap
opencl  | wanted | has_header CL/cl.h           | ocl-icd-opencl-dev | ocl-icd opencl-headers
opencl  | wanted | has_opencl_driver            | pocl-opencl-icd    | pocl-cpu
opencl  | wanted | has oclgrind                 | oclgrind           |
tests   | needed | has_header gtest/gtest.h     | libgtest-dev       | gtest
tests   | needed | has_header gmock/gmock.h     | libgmock-dev       | gmock
tests   | wanted | has pkg-config               | pkg-config         | pkg-config
tests   | wanted | has git                      | git                | git
package | needed | has dpkg-shlibdeps           | dpkg-dev           |
package | needed | has file                     | file               |
lint    | needed | has git                      | git                | git
lint    | needed | has shellcheck               | shellcheck         | shellcheck
lint    | needed | has clang-format-19          | clang-format-19    |
lint    | needed | has_tidy                     | TIDY               |
python  | needed | has_venv                     | python3-venv       | python
ci      | needed | has clang++-19               | clang-19           |
ci      | needed | has_clang_sanitizers         | libclang-rt-19-dev |
ci      | needed | has xmllint                  | libxml2-utils      |
ci      | wanted | has chromium                 | chromium           |
'

has() { command -v "$1" >/dev/null; }

has_compiler() { "${CXX:-g++}" -std=c++20 -E -x c++ - <<<'#include <source_location>' &>/dev/null; }

has_header() {
  "${CXX:-g++}" -I "${tools:?}/include" -E -x c++ - &>/dev/null <<<"#if !__has_include(<$1>)
#error
#endif"
}

has_cmake() {
  [[ $(cmake --version 2>/dev/null) =~ ([0-9]+)\.([0-9]+) ]] &&
    ((BASH_REMATCH[1] * 100 + BASH_REMATCH[2] >= 322))
}

has_clang() {
  [[ -n ${WARPGRADE_CLANG:-} ]] && return
  local name
  for name in clang-{19..16} clang clang-{20..30}; do
    has "$name" && [[ $("$name" -dumpversion 2>/dev/null) =~ ^[0-9]+ ]] &&
      ((BASH_REMATCH[0] >= 16)) && return
  done
  return 1
}

# It fetches Thrust, CUB and libcu++: see cccl.sh.
has_pip() { python3 -m pip --version &>/dev/null; }

has_venv() { python3 -c 'import ensurepip' &>/dev/null; }

has_tidy() { has clang-tidy-22 || { has clang-tidy-19 && ! apt_has clang-tidy-22; }; }

has_clang_sanitizers() {
  clang-19 -fsanitize=address,undefined -x c - -o /dev/null <<<'int main() {}' &>/dev/null
}

has_opencl_driver() {
  compgen -G '/etc/OpenCL/vendors/*.icd' >/dev/null ||
    compgen -G "$tools/etc/OpenCL/vendors/*.icd" >/dev/null
}

# survey GROUP...: fills apt_needed and apt_wanted with what is missing, conda_missing likewise, and
# conda_all with everything, because conda's compiler cannot use the system's libraries.
survey() {
  apt_needed=() apt_wanted=() conda_missing=() conda_all=()
  local group need probe apt conda platform words
  platform=$(uname -m)
  while IFS='|' read -r group need probe apt conda; do
    [[ -n $group && " $* " == *" ${group// /} "* ]] || continue
    read -ra words <<<"${conda/ARCH/${platform/x86_64/64}}"
    conda_all+=("${words[@]}")
    # shellcheck disable=SC2086 # a probe is a command with its arguments
    $probe && continue
    conda_missing+=("${words[@]}")
    if [[ $need == *needed* ]]; then apt_needed+=("${apt// /}"); else apt_wanted+=("${apt// /}"); fi
  done <<<"$packages"
}

apt_has() { [[ $(LC_ALL=C apt-cache policy "$1" 2>/dev/null) == *'Candidate: '[0-9]* ]]; }

# Prints its arguments, with CLANG and TIDY spelt out.
apt_names() {
  local names=$* version=19 other
  if [[ $names == *CLANG* ]]; then
    for other in 19 18 17 16 20 21 22; do
      apt_has "clang-$other" && version=$other && break
    done
  fi
  if [[ $names == *TIDY* ]] && apt_has clang-tidy-22; then names=${names/TIDY/clang-tidy-22}; fi
  names=${names/TIDY/clang-tidy-19}
  echo "${names/CLANG/clang-$version libclang-rt-$version-dev}"
}

# install_with_apt [sudo]
install_with_apt() {
  local apt=("$@" env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=600)
  local name names=("${apt_needed[@]}")
  # One unreachable third-party source fails the update, though what we need may be listed.
  "${apt[@]}" update >"${log:?}" 2>&1 || say "apt-get update failed; trying the lists at hand"
  for name in "${apt_wanted[@]}"; do
    if apt_has "$name"; then names+=("$name"); fi
  done
  ((${#names[@]} > 0)) || return 0
  read -ra names <<<"$(apt_names "${names[@]}")"
  say "installing with apt: ${names[*]}"
  quietly "${apt[@]}" install -y --no-install-recommends "${names[@]}"
}

may_use_sudo() {
  has sudo || return
  [[ ${WARPGRADE_INSTALL:-} == apt ]] && return
  [[ -n ${CI:-} ]] && sudo -n true 2>/dev/null && return
  [[ -t 2 ]] && (: </dev/tty) 2>/dev/null || return
  local answer
  say "these packages are missing: $(apt_names "${apt_needed[@]}" "${apt_wanted[@]}")"
  read -rp 'set-up: install them with sudo apt-get? [Y/n] ' answer </dev/tty && [[ $answer != [nN]* ]]
}

try_apt() {
  [[ ${WARPGRADE_INSTALL:-apt} == apt ]] && has apt-get || return
  if ((EUID == 0)); then install_with_apt; else may_use_sudo && install_with_apt sudo; fi
}

try_conda() {
  [[ ${WARPGRADE_INSTALL:-conda} == conda ]] || return
  local conda action=install
  for conda in "${MAMBA_EXE:-}" micromamba mamba "${CONDA_EXE:-}" conda ''; do
    has "$conda" && break
  done
  [[ -n $conda ]] || return
  if [[ ! -e $tools/.complete ]]; then
    action=create
    rm -rf "$tools"
    forget_configuration
  fi
  say "installing from conda-forge into $tools: ${conda_all[*]}"
  quietly "$conda" "$action" -y -p "$tools" --override-channels -c conda-forge "${conda_all[@]}" &&
    touch "$tools/.complete" && use_tools
}

print_commands() {
  local names
  names=$(apt_names "${apt_needed[@]}" "${apt_wanted[@]}")
  say "packages are missing. On Debian or Ubuntu, run this and try again:"
  printf '\n  sudo apt-get update && sudo apt-get install --no-install-recommends %s\n\n' "$names"
  say "without root, put micromamba, mamba or conda on the PATH and try again"
}

install_missing() {
  [[ ${WARPGRADE_INSTALL:-apt} =~ ^(apt|conda|none)$ ]] ||
    fail "WARPGRADE_INSTALL is '$WARPGRADE_INSTALL'; it must be apt, conda or none"
  survey "$@"
  if [[ -e $tools/.complete ]]; then
    ((${#conda_missing[@]} == 0)) || try_conda || true
  elif [[ ${WARPGRADE_INSTALL:-} == conda ]]; then
    try_conda || fail "could not install from conda-forge; is micromamba, mamba or conda on the PATH?"
  elif ((${#apt_needed[@]} > 0)); then
    try_apt || try_conda || true
  elif ((${#apt_wanted[@]} > 0)) && ! grep -qxF "${apt_wanted[*]}" "${build:?}/.offered" 2>/dev/null; then
    # Offered once: every later build would otherwise ask again.
    echo "${apt_wanted[*]}" >>"$build/.offered"
    try_apt || say "going on without ${apt_wanted[*]}"
  else
    return 0
  fi
  survey "$@"
  ((${#apt_needed[@]} == 0)) && return
  print_commands
  exit 3
}
