#!/usr/bin/env bash
# Checks the format of the named files, or of all, and runs clang-tidy on them. `cmake/run.sh lint` prepares and calls it.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
format=${CLANG_FORMAT:-clang-format-19}
tidy=${CLANG_TIDY:-clang-tidy-19}
for tool in "$format" "$tidy"; do
    command -v "$tool" >/dev/null || { echo "lint: $tool is not on the PATH; see docs/building.md" >&2 && exit 2; }
done

files=("$@")
if ((${#files[@]} == 0)); then
    cd "$root"
    while IFS= read -r file; do files+=("$file"); done < <(find include tests bench examples -name '*.[ch]pp' | sort)
fi

check=("$tidy" -p "$root/build/lint" --config-file="$root/.clang-tidy" --quiet --extra-arg=-fno-caret-diagnostics)
status=0

echo "lint: format"
"$format" --dry-run --Werror "${files[@]}" || status=1

echo "lint: the library's headers, all at once"
"${check[@]}" --header-filter='include/graze/' "$root/build/lint/header_check/all_headers.cpp" || status=1

# A peer's sources, the windows and the example on oneTBB are in the compilation database only where their libraries
# are installed.
can_compile() {
    case $1 in
    *bench/peers/*/*.cpp) grep -Fq "/bench/peers/${1##*bench/peers/}" "$root/build/lint/compile_commands.json" ;;
    *examples/viewer/* | */window/*) grep -Fq /viewer/window.cpp "$root/build/lint/compile_commands.json" ;;
    *one_tbb.cpp) grep -Fq /one_tbb.cpp "$root/build/lint/compile_commands.json" ;;
    esac
}

# The library's templates were read above, so here only those that a source uses are parsed.
check+=(--header-filter='.*' --exclude-header-filter='include/graze/')
check+=(--extra-arg=-fdelayed-template-parsing --extra-arg=-Wno-delayed-template-parsing-in-cxx20)

check_source() {
    case $1 in
    # These have builds of their own.
    *tests/package/* | *tests/fuzz/* | *tests/matrix/*) "${check[@]}" "$1" -- -std=c++20 -I"$root/include" -I"$root/tests" ;;
    *) "${check[@]}" "$1" ;;
    esac
}

echo "lint: sources, and the headers beside them"
running=0
for file in "${files[@]}"; do
    [[ $file == *.cpp ]] || continue
    can_compile "$file" || { echo "lint: skipping $file: its library is not installed" >&2 && continue; }
    if ((running == ${CMAKE_BUILD_PARALLEL_LEVEL:-2})); then wait -n || status=1; else running=$((running + 1)); fi
    check_source "$file" &
done
for (( ; running > 0; --running)); do wait -n || status=1; done

((status == 0)) && echo "lint: clean"
