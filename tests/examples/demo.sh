#!/usr/bin/env bash
# Gives the demo good and bad models and arguments. Usage: demo.sh PATH_TO_DEMO
set -euo pipefail

demo=$(cd "$(dirname "${1:?usage: demo.sh PATH_TO_DEMO}")" && pwd)/$(basename "$1")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
passed=0 failed=0

# expect STATUS PATTERN ARGS...: the demo exits with STATUS, and its output, on one line, matches PATTERN.
expect() {
    local status=0 output
    output=$("$demo" --shapes 300 --frames 2 "${@:3}" 2>&1 | tr -s ' \n' ' ') || status=$?
    if ((status == $1)) && [[ $output =~ $2 ]]; then
        passed=$((passed + 1))
    else
        failed=$((failed + 1))
        printf 'FAILED: demo %s\n  wanted status %s and: %s\n  got status %s and: %s\n' "${*:3}" "$1" "$2" $status "$output"
    fi
}

# A cube with a point inside, and a tetrahedron by relative indices. A point read as 0 would change either hull.
cat >good.obj <<'END'
# Two objects
mtllib absent.mtl
o cube
v 1 1 1
v 2 1 1
v 2 2 1
v 1 2 1
v 1 1 2
v 2 1 2
v 2 2 2
v 1 2 2
v 1.5 +1.5 .15e1
vn 0 0 1
g bottom
f 1//1 2//1 3//1 4//1
g top
usemtl paint
f 5 6 7 8
f 1 2 9
o spike
v 5 5 5
v 6 5 5
v 5 6 5
v 5 5 6
f -4 -3 -2
f -4 -3 -1
END
read_right='cube 9 8 6 spike 4 4 4 .*All agree'

# accepts NAME SED_SCRIPT and refuses NAME SED_SCRIPT PATTERN try an edited copy of the good model.
accepts() { sed "$2" good.obj >"$1.obj" && expect 0 "${3:-$read_right}" "$1.obj"; }
refuses() { sed "$2" good.obj >"$1.obj" && expect 2 "$1.obj$3" "$1.obj"; }

expect 0 'All agree' --svg mixed.svg
grep -q '<circle' mixed.svg || { echo "FAILED: the picture shows no contact" && failed=$((failed + 1)); }
expect 0 'All agree' --shapes 1
expect 0 "$read_right" good.obj

accepts crlf 's/$/\r/'
accepts bom '1,2d; s/^o cube/\xEF\xBB\xBF&/'
accepts tabs 's/ /\t/g; s/^/  /'
accepts comments 's/^v.*/&# note/; s/^[fo].*/& # note/'
accepts continued 's/^f 5 6/& \\\n/'
accepts colours 's/^v .*/& 0.5 0.5 0.5/'
accepts no_geometry '2s/.*/cstype bspline\ncurv 0 1 1 2\nend\nctech cparm 1\nc_interp on\nKd 1 1 1\nl 1 2/'
accepts groups '/^g/d; s/^o /g /'
accepts unnamed '/^[og]/d' '\(unnamed\) 13 '
accepts faceless '/^f -/d' 'cube 9 8 6 spike has no faces'
accepts flat '/^f -4 -3 -1/d' 'spike 3 3 .*All agree'
accepts huge '/^v [0-9] /s/ \([0-9]\)/ \1e30/g; s/^v 1.5.*/v 1.5e30 1.5e30 1.5e30/'
tr '\n' '\r' <good.obj >cr.obj && expect 0 "$read_right" cr.obj

refuses empty 'd' ': the file is empty'
refuses nan '5s/.*/v 2 nan 1/' ":5: 'nan' is not a number"
refuses old_nan '5s/.*/v 2 1 -1.#IND/' ":5: '-1.#IND' is not a number"
refuses overflow '5s/.*/v 2 1e39 1/' ':5: a number is too large'
refuses word '5s/.*/v 2 1.0.0 1/' ":5: '1.0.0' is not a number"
refuses comma '5s/.*/v 2,0 1,0 1,0/' ":5: '2,0' is not a number such as -1.5"
refuses short '5s/.*/v 2 1/' ":5: 'v' takes x y z"
refuses capital '5s/v/V/' ":5: 'V' is not an OBJ statement"
refuses beyond '18s/8/99/' ':18: a face uses vertex 99, but the file has 1 to 13'
refuses zero '18s/8/0/' ':18: a face uses vertex 0'
refuses before '18s/8/-10/' ':18: a face uses vertex -10'
refuses fraction '18s/8/8.5/' ":18: '8.5' is not a vertex index"
refuses wrapped '18s/8/4294967297/' ":18: '4294967297' is not a vertex index"
refuses edge '18s/.*/f 5 6/' ":18: 'f' takes at least 3"
refuses cloud '/^f/d' ': there are no faces'
refuses curve '2s/.*/surf 0 1 0 1 1 2 3 4/' ":2: 'surf' adds a free-form"
refuses binary '1s/^/\x89PNG\x00/' ':1: .* in ASCII or UTF-8 text'
refuses wide '1s/^/\xFF\xFE/' ':1: .* in ASCII or UTF-8 text'
sed 's/^v .*/v 1 1 1/' good.obj >point.obj && expect 2 'has no size' point.obj
expect 2 'absent.obj: No such file' absent.obj
expect 2 '[Ii]s a directory' .

expect 2 "unknown option '--fast'" --fast
expect 2 'frames takes a whole number' --frames 0
expect 2 'shapes needs a value' --shapes
expect 2 'give one model' good.obj good.obj
expect 2 'cannot write absent/x.svg' --svg absent/x.svg

echo "demo: $passed passed, $failed failed"
((failed == 0))
