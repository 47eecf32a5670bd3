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

# A peer's sources, and the example on oneTBB, are in the compilation database only where that library is installed.
can_compile() {
    case $1 in
    *bench/peers/*/*.cpp) grep -Fq "/bench/peers/${1##*bench/peers/}" "$root/build/lint/compile_commands.json" ;;
    *one_tbb.cpp) grep -Fq /one_tbb.cpp "$root/build/lint/compile_commands.json" ;;
    esac
}

echo "lint: sources, and the headers beside them"
for file in "${files[@]}"; do
    if can_compile "$file"; then echo "$file"; else echo "lint: skipping $file: its library is not installed" >&2; fi
done | sed -n '\|tests/package/|d; /\.cpp$/p' | tr '\n' '\0' |
    xargs -0 -r -n 1 -P "${CMAKE_BUILD_PARALLEL_LEVEL:-2}" \
        "${check[@]}" --header-filter='.*' --exclude-header-filter='include/graze/' || status=1

((status == 0)) && echo "lint: clean"
