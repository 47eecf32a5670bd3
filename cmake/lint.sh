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

# Reading the headers takes most of the time, so the sources of one folder are checked as one.
check_together() {
    local joined=$root/build/lint/together/${1//\//_}.hpp main=$1 file count=0
    if [[ $1 == tests/* ]]; then
        # Some tests have builds of their own, so all borrow the flags of an almost empty file. They reuse the names of
        # their helpers, so each goes in a namespace.
        main=build/lint/header_check/graze/version.hpp.cpp
        (($# == 1)) || grep -h '^#include' "$@" | awk '!seen[$0]++'
        for file; do
            if (($# == 1)); then echo "#include \"$root/$file\""; continue; fi
            printf 'namespace file_%d {\n#include "%s"\n}\n' $((++count)) "$root/$file"
        done
    else
        for file in "${@:2}"; do echo "#include \"$root/$file\""; done
    fi >"$joined"
    "${check[@]}" --extra-arg={-iquote"$root/${1%/*}",-I"$root/"{tests,examples},-include"$joined"} "$main"
}

declare -A groups=()
for file in "${files[@]}"; do
    [[ $file == *.cpp ]] || continue
    can_compile "$file" || { echo "lint: skipping $file: its library is not installed" >&2 && continue; }
    file=$(realpath --relative-to="$root" "$file")
    # Folders of separate programs or peers, and a test that defines something global, go file by file.
    if [[ ${file%/*} == @(examples|bench/peers/*|tests/fuzz|tests/matrix) ]] || grep -qE 'void\* operator new\(|^template <>' "$root/$file"; then
        groups[$file]=$file
    else
        groups[${file%/*}]+=" $file"
    fi
done

echo "lint: sources, and the headers beside them"
cd "$root" && mkdir -p build/lint/together
running=0
for group in "${groups[@]}"; do
    if ((running == ${CMAKE_BUILD_PARALLEL_LEVEL:-2})); then wait -n || status=1; else running=$((running + 1)); fi
    check_together $group & # One word a file.
done
for (( ; running > 0; --running)); do wait -n || status=1; done

((status == 0)) && echo "lint: clean"
