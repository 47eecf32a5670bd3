#!/usr/bin/env bash
# Gives the probe_level example good and bad files. Usage: probe_level.sh PATH_TO_EXAMPLE
set -euo pipefail

probe=$(cd "$(dirname "${1:?usage: probe_level.sh PATH_TO_EXAMPLE}")" && pwd)/$(basename "$1")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
failed=0

# expect STATUS TEXT ARGS...: the example exits with STATUS, and its output, on one line, holds TEXT.
expect() {
    local status=0 output
    output=$("$probe" "${@:3}" 2>&1 | tr -s ' \n' ' ') || status=$?
    if ((status != $1)) || [[ $output != *"$2"* ]]; then
        failed=$((failed + 1))
        printf 'FAILED: probe_level %s\n  wanted status %s and: %s\n  got status %s and: %s\n' "${*:3}" "$1" "$2" $status "$output"
    fi
}

expect 0 'a height field of 129 x 129'

# Each image has 2 x 2 samples, and rises by 100 from its top row to its bottom one.
printf 'P5\n2 2\n65535\n\x01\xe3\x01\xe3\x02\x47\x02\x47' >wide.pgm
printf 'P5 2 2 255\n\x0a\x0a\x6e\x6e' >narrow.pgm
printf 'P2\r\n# A comment\r\n2 2\r\n999\r\n483 483\r\n583 583\r\n' >text.pgm
base64 -d >wide.png <<<iVBORw0KGgoAAAANSUhEUgAAAAIAAAACEAAAAAAHTY67AAAAEklEQVR4nGNgfMz4mIHJnckdAA2sAlu8HCjJAAAAAElFTkSuQmCC
base64 -d >narrow.png <<<iVBORw0KGgoAAAANSUhEUgAAAAIAAAACCAAAAABX3VL4AAAADklEQVR4nGPg4mLIywMAAaoA8aaWZbEAAAAASUVORK5CYII=
{ cat wide.pgm && echo; } >newline.pgm
for image in wide.pgm newline.pgm text.pgm wide.png; do expect 0 'exact y = 531.000' $image; done
for image in narrow.pgm narrow.png; do expect 0 'exact y = 58.000' $image; done
expect 0 'from (0, 5, 0) to (2, 55, 3)' narrow.png 2 3 0.5

# An L, as one face that comes before its vertices. The ray at x = 0.83, z = 0.77 passes through the notch.
printf 'f 1/1 2/1 3/1 4/1 5/1 6/1\no rest\nv 1 2 0\nv 1 2 .6\nv .6 2 .6\nv .6 2 1\nv 0 2 1\nv 0 2 0\n' >floor.OBJ
expect 0 'a mesh of 4 triangles and area 0.84,' floor.OBJ
expect 0 'x = 0.830, z = 0.770: nothing' floor.OBJ
expect 0 'lands y = 2.000' floor.OBJ

# face TRIANGLES AREA CORNERS: one face, in three planes, both windings and from every corner, 6 faces a corner. A hole,
# an overlap or a floor over a notch would change the area, and a lost vertex the count.
face() {
    awk -v corners="$3" 'BEGIN {
        n = split(corners, c, " ") / 2
        for (plane = 0; plane < 3; ++plane) for (way = -1; way < 2; way += 2) for (first = 0; first < n; ++first) {
            f = "f"
            for (i = 0; i < n; ++i) {
                k = (first + way * i + n) % n
                p[plane] = c[2 * k + 1]; p[(plane + 1) % 3] = c[2 * k + 2]; p[(plane + 2) % 3] = way * (first + 1)
                print "v", p[0], p[1], p[2]
                f = f " " i - n
            }
            print f
        }
    }' >face.obj
    local count=$(($(wc -w <<<"$3") * 3))
    expect 0 "a mesh of $(($1 * count)) triangles and area $(($2 * count))," face.obj
}
face 2 2 '0 6 1 0 0 4 -1 0'                                            # A dart
face 4 5 '0 0 3 0 3 1 1 1 1 3 0 3'                                     # L
face 6 5 '1 0 2 0 2 2 3 2 3 3 0 3 0 2 1 2'                             # T
face 6 7 '0 0 3 0 3 3 2 3 2 1 1 1 1 3 0 3'                             # U
face 8 15 '0 0 4 0 4 4 0 4 0 0 1 2 1 3 2 3 2 2 1 2'                    # A keyhole
face 4 2 '0 0 1 0 2 0 1 1 0 2 0 1'                                     # Vertices along the sides

printf 'P5 2 2 255\r\n\x6e\x6e\x6e\x0a' >converted.pgm
printf 'v 0 0 0\nv 1 0 1\nv 1 0 0\nv 0 0 1\nf 1 2 3 4\n' >crossed.obj
head -c -1 wide.pgm >short.pgm
head -c 45 wide.png >short.png
base64 -d >colour.png <<<iVBORw0KGgoAAAANSUhEUgAAAAIAAAACCAIAAAD91JpzAAAAEElEQVR4nGNgBAImZgYIBQAAfwATXxUBbwAAAABJRU5ErkJggg==
printf 'P2 2 2 9 1 2 x 4' >word.pgm
printf 'P2 1 1 9 1' >dot.pgm
printf 'v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 4\n' >index.obj
expect 2 'absent.png: No such file' absent.png
expect 2 'absent.obj: No such file' absent.obj
expect 2 'take 8 bytes, but 7 follow' short.pgm
expect 2 'take 4 bytes, but 5 follow' converted.pgm
expect 2 'crossed.obj:5: this face cannot be cut into triangles: the outline crosses itself' crossed.obj
expect 2 'not a whole PGM, PNG or JPEG' short.png
expect 2 'pixel (1, 0) has colour' colour.png
expect 2 'sample 3 of 2 x 2 is not a whole number' word.pgm
expect 2 'at least 2 columns' dot.pgm
expect 2 'index.obj:4: a face uses vertex 4' index.obj
expect 2 "'1,5' is not a number" wide.pgm 1,5 1
expect 2 'usage' wide.pgm 1

echo "probe_level: $failed failed"
((failed == 0))
