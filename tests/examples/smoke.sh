#!/usr/bin/env bash
# Runs every example and game, and the benchmarks at their smallest size. Usage: smoke.sh FOLDER_OF_PROGRAMS
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
bin=$(cd "${1:?usage: smoke.sh FOLDER_OF_PROGRAMS}" && pwd)

for source in "$here"/../../examples/*.cpp; do "$bin/$(basename "$source" .cpp)"; done
"$bin/craters" | grep '^5 shells left 5 craters'
"$here/probe_level.sh" "$bin/probe_level"
"$here/cook.sh" "$bin/cook"
"$here/games.sh" "$bin"
"$bin/bench" --plot="$bin/bench.svg" --benchmark_min_time=0 \
    --benchmark_filter='/1000(/|$)|^narrow/|^level/|^(build|refit)/mesh(-load)?/100000/|^scale/.*threads|^game/|^cook/decompose/car/8'
"$bin/bench" --benchmark_min_time=0 \
    --benchmark_filter='^world/2d/[a-z-]*/|^world/3d/(sweep|triggers|rollback|step-terrain-two-threads)/'
"$bin/bench" --matrix --matrix_cases=1 | tail -n 1
