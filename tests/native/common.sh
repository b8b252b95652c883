# shellcheck shell=bash disable=SC2034
# What check.sh and aarch64.sh share. Each takes a finished build folder, and works in a folder that it removes.
set -euo pipefail

root=$(realpath "$(dirname "$0")/../..")
here=$root/tests/native
build=$(realpath "${1:-$root/build}")
vectors=("$root"/extension-spec/vectors/{.,invalid}/*.payload)

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch" || exit

export CMAKE_GENERATOR=Ninja CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
export CFLAGS="-std=c99 -Wall -Wextra -Wpedantic -Werror"

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# Shows a command's output only if it fails. The output stays in `log`.
quietly() {
    "$@" >log 2>&1 || { cat log >&2; fail "$*"; }
}

# refuses TEXT COMMAND...: the command must fail, and say TEXT. CMake breaks its lines anywhere.
refuses() {
    if "${@:2}" >log 2>&1; then fail "this should have been refused: ${*:2}"; fi
    [[ $(tr -s ' \n' ' ' <log) == *"$1"* ]] || { cat log >&2; fail "the refusal does not say: $1"; }
}

# build_project SOURCE FOLDER [OPTION...]
build_project() {
    quietly cmake -S "$1" -B "$2" "${@:3}"
    quietly cmake --build "$2"
}
