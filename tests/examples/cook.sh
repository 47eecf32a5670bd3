#!/usr/bin/env bash
# Gives the cook example good and bad files. Usage: cook.sh PATH_TO_EXAMPLE
set -euo pipefail

cook=$(cd "$(dirname "${1:?usage: cook.sh PATH_TO_EXAMPLE}")" && pwd)/$(basename "$1")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# expect STATUS TEXT ARGS...: the example exits with STATUS, and its output holds TEXT.
expect() {
    local status=0 output
    output=$("$cook" "${@:3}" 2>&1) || status=$?
    if ((status != $1)) || [[ $output != *"$2"* ]]; then
        printf 'FAILED: cook %s\n  wanted status %s and: %s\n  got status %s and: %s\n' "${*:3}" "$1" "$2" $status "$output"
        exit 1
    fi
}

expect 0 '10 triangles became 5 parts'
printf 'v 1 2 0\nv 1 2 .6\nv .6 2 .6\nv .6 2 1\nv 0 2 1\nv 0 2 0\nf 1 2 3 4 5 6\n' >ell.obj
expect 0 '4 triangles became 2 parts' ell.obj ell
[[ $(grep -c '<path' ell.svg) == 2 ]]
[[ $(head -c 4 ell.graze | tail -c 3) == GRZ ]]
expect 2 'absent.obj: No such file' absent.obj
expect 2 'cannot write absent/ell' ell.obj absent/ell
expect 2 'usage' --parts
echo "cook: 0 failed"
