# shellcheck shell=bash
# What the scripts share. Sourcing this file moves to the project's root.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit
cores=$(getconf _NPROCESSORS_ONLN)

# list_packages GROUP: prints "PACKAGE WHAT-IT-IS" for each of a group in packages.txt.
list_packages() {
  local group package what
  while read -r group package what; do
    if [[ $group == "$1" ]]; then echo "$package $what"; fi
  done <scripts/packages.txt
}

apt_install() {
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=120)
  if [[ $EUID -ne 0 ]]; then
    command -v sudo >/dev/null || return
    apt=(sudo "${apt[@]}")
  fi
  # One unreachable source fails the update, though the packages may well be in another.
  "${apt[@]}" update || true
  "${apt[@]}" install -y --no-install-recommends "$@"
}

# is_installed PACKAGE: a command of its name will do. Some Node.js packages bring their own npm,
# and installing Debian's would remove them.
is_installed() {
  command -v "$1" >/dev/null ||
    [[ $(dpkg-query -W -f '${db:Status-Abbrev}' "$1" 2>/dev/null) == *[ih]i\ * ]]
}

# install_packages GROUP: installs what is missing with apt, or else names it. Carries on either
# way, since the user may have it from somewhere that dpkg does not know of.
install_packages() {
  local package what missing=()
  if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian or Ubuntu, so nothing is installed for you. You need:"
    list_packages "$1" | while read -r package what; do
      printf '  %-30s (Debian: %s)\n' "$what" "$package"
    done
    return
  fi
  while read -r package what; do
    is_installed "$package" || missing+=("$package")
  done <<<"$(list_packages "$1")"
  if [[ ${#missing[@]} -eq 0 ]]; then return; fi

  echo "Installing ${missing[*]}"
  if ! apt_install "${missing[@]}"; then
    echo "Could not install them. If the build fails, run this as root:"
    echo "  apt-get update && apt-get install ${missing[*]}"
  fi
} >&2

# Installs the page's linters and browser driver, unless web/node_modules already has them.
install_web_tools() {
  local installed=web/node_modules/installed-lock.json
  if cmp -s web/package-lock.json "$installed"; then return; fi
  (cd web && npm ci --ignore-scripts --no-audit --no-fund) && cp web/package-lock.json "$installed"
} >&2

# build FOLDER TARGET [CMAKE_OPTION...]
build() {
  cmake -S . -B "$1" -DUNROLL_WORKBENCH=ON "${@:3}" &&
    cmake --build "$1" --target "$2" --parallel "$cores"
} >&2

# build_with_clang TARGET: Clang's warnings do not depend on optimisation, so the quickest build
# shows them all. The fuzzers share it, and may be asked for at the same time.
build_with_clang() (
  mkdir -p build-clang && exec 9>build-clang/lock && flock 9 &&
    build build-clang "$1" -DCMAKE_C_COMPILER=clang -DCMAKE_BUILD_TYPE=None -DUNROLL_WERROR=ON
)

# run_tests FOLDER
run_tests() {
  (cd "$1" && ctest --parallel "$cores" --output-on-failure --no-tests=error --timeout 1200)
}
