#!/usr/bin/env bash
# Opens each game under Xvfb and checks that it drew, then gives it bad flags and files. Usage: games.sh FOLDER_OF_PROGRAMS
set -euo pipefail

bin=$(cd "${1:?usage: games.sh FOLDER_OF_PROGRAMS}" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
failed=0

fail() { failed=$((failed + 1)) && echo "FAILED: $1"; }

# The middle of the window, which no panel reaches.
middle() { pngtopnm "$1" | pamcut -left 400 -top 200 -width 480 -height 400; }

play() {
    xvfb-run -a -s '-screen 0 1280x720x24' "$bin/$1" --autoplay "${@:2}" >output 2>&1 || fail "$* ended badly: $(cat output)"
    if grep '^OpenGL:' output; then fail "$1 misuses OpenGL"; fi
}

# refuse TEXT GAME ARGS...: with no display, the game exits with 2 and says TEXT.
refuse() {
    local status=0 output
    output=$(env -u DISPLAY -u WAYLAND_DISPLAY "$bin/$2" "${@:3}" 2>&1) || status=$?
    [[ $status == 2 && $output == *"$1"* ]] || fail "${*:2} should say '$1', and gave status $status and: $output"
}

for game in racing magnets platformer explorer broad_phases; do
    play $game --frames 10 --screenshot early.png
    play $game --frames 150 --screenshot late.png
    colours=$(middle late.png | ppmhist -noheader | wc -l)
    ((colours >= 10)) || fail "$game drew only $colours colours"
    if cmp -s <(middle early.png) <(middle late.png); then fail "nothing moves in $game"; fi
    echo "games: $game drew $colours colours"
    rm early.png late.png

    refuse 'no display' $game
    refuse "unknown flag '--fast'" $game --fast
    refuse '--frames takes a whole number' $game --frames 1.5
    refuse '--screenshot needs FILE.png' $game --screenshot
    refuse 'cannot write the screenshot' $game --screenshot nowhere/last.png
done

printf 'P2 2 2 255\n0 40\n200 90\n' >hills.pgm
printf 'v 0 0 0\nv 2 0 0\nv 1 0 4\nv 1 1 1\nf 1 2 3\nf 1 2 4\nf 2 3 4\nf 3 1 4\n' >wedge.obj
play racing --frames 5 --screenshot last.png --heightmap hills.pgm --car wedge.obj --log events.csv
grep -q '^time,kind,phase,' events.csv || fail "racing wrote no log"
printf 'v -9 0 -9\nv -9 0 9\nv 9 0 9\nv 9 0 -9\nf 1 2 3 4\n' >floor.obj
play explorer --frames 5 --screenshot last.png --level floor.obj

printf 'v 0 0 0\nv 9 0 0\nv 0 9 0\nf 1 2 3\n' >wall.obj
echo 'f 1 2 x' >broken.obj
refuse missing.png racing --heightmap missing.png
refuse wedge.obj racing --heightmap wedge.obj
refuse broken.obj racing --car broken.obj
refuse nowhere/events.csv racing --log nowhere/events.csv
refuse missing.obj explorer --level missing.obj
refuse broken.obj explorer --level broken.obj
refuse 'wall.obj: the level has no floor' explorer --level wall.obj
refuse '--shapes takes a whole number' broad_phases --shapes 0

((failed == 0)) && echo "games: all passed"
