#!/usr/bin/env bash
# Builds the fuzzers of tests/fuzz under ASan and UBSan, and runs each, or one, for some seconds.
# The corpus stays in the build folder, so a run goes on from the last. GRAZE_FUZZ_DOUBLE=ON fuzzes in double.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
compiler=${FUZZ_CXX:-clang++-19}
seconds=${1:-60}
targets=(factories pairs broad_phases world saved)
double=${GRAZE_FUZZ_DOUBLE:-OFF}
build=$root/build/fuzz
[[ $double == OFF ]] || build+=-double

fail() { echo "fuzz: $1" >&2 && exit 2; }

(($# <= 2)) || fail "usage: cmake/fuzz.sh [SECONDS] [TARGET]"
[[ $seconds =~ ^[1-9][0-9]{0,8}$ ]] || fail "'$seconds' is not a number of seconds; usage: cmake/fuzz.sh [SECONDS] [TARGET]"
if (($# == 2)); then
    printf '%s\n' "${targets[@]}" | grep -Fqx -- "$2" || fail "no target is named '$2'; there are: ${targets[*]}"
    targets=("$2")
fi
command -v "$compiler" >/dev/null || fail "$compiler is not on the PATH; FUZZ_CXX names another Clang"

cmake -S "$root/tests/fuzz" -B "$build" --log-level=WARNING -DCMAKE_CXX_COMPILER="$compiler" -DGRAZE_FUZZ_DOUBLE="$double"
cmake --build "$build" --target "${targets[@]}"

export UBSAN_OPTIONS=${UBSAN_OPTIONS:-print_stacktrace=1}
status=0
for target in "${targets[@]}"; do
    log=$build/$target.log
    mkdir -p "$build/corpus/$target"
    if "$build/$target" "$build/corpus/$target" -max_total_time="$seconds" -max_len=1024 -len_control=0 -timeout=60 \
        -artifact_prefix="$build/$target-" >"$log" 2>&1; then
        echo "fuzz: $target is clean: $(grep -E '^#[0-9]+\s+DONE' "$log")"
    else
        grep -Ev '^#[0-9]+\s' "$log" | tail -n 100
        echo "fuzz: $target has a finding. To see it again, run $build/$target on the file named above." >&2
        status=1
    fi
done
exit $status
