#!/usr/bin/env bash
# Builds and runs a program outside the checkout against the sources, a local git URL and the installed package.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
if command -v ninja >/dev/null; then export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}; fi
unset CMAKE_BUILD_TYPE

quietly() { "$@" >log 2>&1 || { cat log && exit 1; }; }

use() {
    quietly cmake -S game -B "$1" -DWAY="$1" -DGRAZE_FROM="$2" "${@:3}"
    quietly cmake --build "$1"
    printf '%s: ' "$1"
    "$1/game"
    printf '%s, compiled: ' "$1"
    "$1/compiled_game"
}

cp -R "$root/tests/package" game

# A repository of the work tree, so that uncommitted changes are checked too.
mkdir source
cp -R "$root"/{CMakeLists.txt,LICENSE,cmake,include,tests,bench,examples} source
quietly git -C source init --initial-branch=main
quietly git -C source add .
quietly git -C source -c user.name=check -c user.email=check@example.invalid -c commit.gpgsign=false commit -m Snapshot

# Optimising the library takes most of the time, so only the last way does.
quickly=(-DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_FLAGS_RELEASE=-O0)
use add_subdirectory "$scratch/source" "${quickly[@]}"
use FetchContent "file://$scratch/source" "${quickly[@]}"
quietly cmake -S game -B untyped -DWAY=add_subdirectory -DGRAZE_FROM="$scratch/source"

quietly cmake -S source -B library -DGRAZE_BUILD_{TESTS,BENCHMARKS,EXAMPLES}=OFF
quietly cmake --install library --prefix "$scratch/installed"
# The package must work after a move, and without the tree that it came from.
mv installed moved
rm -rf source library
use find_package "$scratch/moved" -DCMAKE_BUILD_TYPE=Debug -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
[[ $(grep -c -- ' -O2 ' find_package/compile_commands.json) == 1 ]] || { echo "the library, and only it, should be optimised" && exit 1; }
