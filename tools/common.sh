# shellcheck shell=bash
# What quickstart, tests/run, tools/lint and bench/run share. Source it.

set -euo pipefail

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
BUILD=$(realpath -m "${NUTHATCH_BUILD:-$ROOT/build}")
CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/nuthatch
PYTHON=python$(<"$ROOT/.python-version") # pycapnp has no build for a later one.
VENV=$CACHE/$PYTHON

step() { printf '\n==> %s\n' "$*" >&2; }

fail() {
  printf '%s: %s\n' "$0" "$*" >&2
  exit 1
}

# Prints the lines of those groups of tools/packages.txt, less the bars between alternatives.
listed_packages() {
  awk -v wanted=" $* " '
    /^\[/ { group = substr($0, 2, length($0) - 2); next }
    /^[a-z]/ && index(wanted, " " group " ") { gsub(/\|/, ""); print }' "$ROOT/tools/packages.txt"
}

any_installed() {
  [[ $(dpkg-query --show --showformat='${db:Status-Status};' "$@" 2>/dev/null) =~ (^|;)installed ]]
}

first_available() {
  local name
  for name; do
    if [[ $(LC_ALL=C apt-cache policy "$name") =~ Candidate:\ [0-9] ]]; then
      echo "$name"
      return
    fi
  done
  fail "this system's package sources have no $1"
}

as_root() {
  if ((EUID == 0)); then
    "$@"
  elif command -v sudo >/dev/null; then
    sudo "$@"
  else
    fail "packages are missing, and installing them needs root or sudo"
  fi
}

# install_packages GROUP...: asks for root only if something is missing.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    step "No apt-get here: assuming the equivalents of tools/packages.txt ($*) are installed"
    return
  fi
  local line choices missing=() names=()
  while read -ra choices; do
    any_installed "${choices[@]}" || missing+=("${choices[*]}")
  done < <(listed_packages "$@")
  ((${#missing[@]})) || return 0

  step "Installing ${missing[*]%% *}"
  as_root apt-get update -qq || echo "Some package sources did not answer; going on with the others" >&2
  for line in "${missing[@]}"; do
    read -ra choices <<<"$line"
    names+=("$(first_available "${choices[@]}")")
  done
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -q --no-install-recommends "${names[@]}"
}

# require_version PROGRAM LEAST: judges by the first version that it prints.
require_version() {
  [[ $("$1" --version 2>/dev/null) =~ [0-9]+(\.[0-9]+)+ ]] &&
    printf '%s\n' "$2" "${BASH_REMATCH[0]}" | sort --version-sort --check=quiet && return
  fail "this needs $1 $2 or newer on the path; see docs/testing.md"
}

# install_python_tools REQUIREMENTS_FILE
install_python_tools() {
  local stamp
  stamp=$VENV/installed-$(sha256sum <"$1" | cut -c 1-16)
  [[ -e $stamp ]] && "$VENV/bin/python" -c '' && return
  command -v "$PYTHON" >/dev/null || fail "this needs $PYTHON on the path; see docs/testing.md"
  step "Installing ${1#"$ROOT"/} in $VENV"
  [[ -x $VENV/bin/pip ]] || "$PYTHON" -m venv "$VENV"
  "$VENV/bin/pip" install --quiet --requirement "$1"
  touch "$stamp"
}

# configure [CMAKE_OPTION...]
configure() {
  require_version cmake 4.4
  CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja} cmake -S "$ROOT" -B "$BUILD" --log-level=WARNING "$@" >&2
}

# build [TARGET...]
build() {
  step "Building"
  cmake --build "$BUILD" --parallel "$(nproc)" --target "${@:-all}" >&2
}
