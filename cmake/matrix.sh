#!/usr/bin/env bash
# Builds and runs graze on other compilers, processors and settings. docs/portability.md describes the rows.
set -uo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
out=$root/build/matrix
here=$root/tests/matrix
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
declare -A glm_releases=([0.9]=0.9.9.8 [1.0]=1.0.1 [new]=1.0.3)
warnings=(-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror)

names=()
declare -A recipe=()
row() { names+=("$1") && recipe[$1]=${*:2}; }

avx2="-mavx2 -mfma"
no_runtime="-fno-exceptions -fno-rtti"
force() { printf -- '-DGLM_FORCE_%s ' "$@"; }
aligned=$(force INTRINSICS DEFAULT_ALIGNED_GENTYPES)
swizzle=$(force INTRINSICS SWIZZLE QUAT_DATA_WXYZ)
# With unsigned lengths, any `v[k]` with an int converts its sign.
strict="$(force XYZW_ONLY CTOR_INIT EXPLICIT_CTOR SIZE_T_LENGTH LEFT_HANDED QUAT_DATA_XYZW) -Wno-sign-conversion"
every_header=$(sed '/^implementation/d; s|^|-include graze/|' "$root/tests/headers/public.txt" | xargs)
after_macros="-include X11/Xlib.h -include X11/Xutil.h -include qt_and_unreal.hpp $every_header"

#   Name               Kind       Toolchain GLM Flags
row single-header      single     gcc       0.9 -O0
row compiled           compiled   gcc       0.9 -O0
row mismatch-gcc       mismatch   gcc       0.9
row mismatch-clang     mismatch   clang19   0.9
row gcc-mixed-simd     mixed      gcc       0.9 -O2 -mavx2 # With -mfma, g++ 12.2 fuses even when told not to.
row clang14-scalar     probe      clang14   0.9 -O0 -DGRAZE_NO_SIMD "$no_runtime" "$after_macros"
row clang19-avx2       probe      clang19   0.9 -O1 "$avx2" -D_LIBCPP_REMOVE_TRANSITIVE_INCLUDES
row arm                probe      arm       0.9 -O1
row mingw              probe      mingw     0.9 -O0 -include after_windows.hpp "$every_header"
row x86-32             probe      x86_32    0.9 -O0 -msse2 -mfpmath=sse
row wasm               probe      wasm      0.9 -O0 -msimd128
row newest-gcc         probe      new_gcc   new -O2
row newest-clang       probe      new_clang new -O0 "$aligned"
row double-wasm        probe      wasm      0.9 -O0 -DMATRIX_REAL=double -msimd128
row double-clang19     probe      clang19   0.9 -O0 -DMATRIX_REAL=double "$avx2"
row double-arm         probe      arm       0.9 -O0 -DMATRIX_REAL=double
row glm-0.9-aligned    probe      gcc       0.9 -O0 "$aligned"
row glm-0.9-swizzle    probe      clang19   0.9 -O0 "$swizzle"
row glm-0.9-strict     probe      clang19   0.9 -O0 "$strict"
row glm-1.0-aligned    probe      clang19   1.0 -O0 "$aligned"
row glm-1.0-swizzle    probe      clang19   1.0 -O0 "$swizzle"
row glm-1.0-strict     probe      gcc       1.0 -O0 "$strict"
row fast-math-gcc      fast_math  gcc       0.9 -O2
row fast-math-clang    fast_math  clang19   0.9 -O1 "$avx2"
row suite-clang14      suite      clang14   0.9 -O1 -DGRAZE_NO_SIMD "$no_runtime"
row suite-clang19      suite      clang19   1.0 -O1 "$avx2" "$(force QUAT_DATA_XYZW CTOR_INIT)"
row suite-arm          suite      arm       0.9 -Og
row suite-mingw        suite      mingw     1.0 -Og

compact=(compiled single-header clang14-scalar double-clang19 glm-0.9-aligned mismatch-gcc)

usage() {
    cat <<END
usage: cmake/matrix.sh [--packages] [ROW | GROUP]...
  With no row, all run. --packages prints the Debian packages that they need, and runs nothing.
  Groups: compact, the part for CI; light, all but the test suites; suites.
  Rows: ${names[*]}
END
}

# Sets kind, toolchain, glm, flags, and from the toolchain: compiler, emulator, suffix, system, packages (Debian's),
# conda (a package of conda-forge) and link_flags.
load() {
    local rest
    read -r kind toolchain glm rest <<<"${recipe[$1]}"
    read -ra flags <<<"$rest"
    emulator=() link_flags=(-pthread) packages=() suffix='' system='' conda=''
    case $toolchain in
    gcc) compiler=(g++) packages=(g++) ;;
    clang14) compiler=(clang++-14) packages=(clang-14) ;;
    clang19) compiler=(clang++-19 -stdlib=libc++) packages=(clang-19 libc++-19-dev libc++abi-19-dev) ;;
    new_gcc) conda=gxx_linux-64=16 compiler=(x86_64-conda-linux-gnu-g++) ;;
    new_clang) conda=clangxx=23 compiler=(clang++-23) ;;
    x86_32) compiler=(i686-linux-gnu-g++ -static) packages=(g++-i686-linux-gnu) ;;
    wasm)
        # Debian's Emscripten has no std::pmr.
        conda=emscripten=3.1.58 compiler=(em++) emulator=(node) suffix=.js
        link_flags=(-sSTACK_SIZE=1MB -sALLOW_MEMORY_GROWTH)
        ;;
    arm)
        compiler=(aarch64-linux-gnu-g++ -static -Wno-psabi) emulator=(qemu-aarch64 -cpu cortex-a72) system=Linux
        packages=(g++-aarch64-linux-gnu qemu-user)
        ;;
    mingw)
        # MinGW's own linker takes minutes over unoptimised templates.
        compiler=(x86_64-w64-mingw32-g++-posix -static -Wa,-mbig-obj -B/usr/lib/llvm-19/bin -fuse-ld=lld)
        emulator=("${WINE:-/usr/lib/wine/wine64}") suffix=.exe system=Windows
        packages=(g++-mingw-w64-x86-64-posix lld-19 wine64)
        ;;
    esac
    case $kind in
    suite) packages+=(catch2) ;;
    mixed) packages+=(qemu-user) ;;
    esac
    [[ $rest != *X11/* ]] || packages+=(libx11-dev)
    [[ $glm == 0.9 ]] || packages+=(git ca-certificates)
}

unable() { echo "cannot run: $1" && exit 3; }
need_tool() { command -v "$1" >/dev/null || unable "$1 is not installed"; }
need_avx2() { [[ $(grep -owE 'avx2|fma' /proc/cpuinfo | sort -u | wc -l) == 2 ]] || unable "no AVX2 and FMA here"; }

# Installs NAME=VERSION from conda-forge, once, and prints its folder.
from_conda() {
    local prefix=$out/conda/${1/=/-}
    flock 9
    [[ -d $prefix/conda-meta ]] || micromamba create -q -y -p "$prefix" -c conda-forge "$1" >&2 || return
    echo "$prefix"
} 9>"$out/conda.lock"

# Prints the folder that holds glm/ of the given release.
find_glm() {
    if [[ $glm == 1.0 && -n ${GLM_1_DIR:-} ]]; then
        if [[ -d $GLM_1_DIR/include/glm ]]; then echo "$GLM_1_DIR/include"; else echo "$GLM_1_DIR"; fi
    elif command -v micromamba >/dev/null; then
        echo "$(from_conda "glm=$1")/include"
    else
        [[ -d $out/git/$1/glm ]] || git clone -q --depth 1 -b "$1" https://github.com/g-truc/glm.git "$out/git/$1" >&2
        echo "$out/git/$1"
    fi
}

# A cross compiler must not see the rest of /usr/include.
link_headers() {
    local from=/usr/include release=${glm_releases[$glm]}
    [[ $glm == 0.9 ]] || from=$(realpath -m "$(flock 9 && find_glm "$release")")
    grep -qsE "^#define GLM_VERSION_MAJOR\s+${release%%.*}" "$from/glm/detail/setup.hpp" ||
        unable "no GLM $release in $from"
    mkdir -p headers && ln -sfn "$from/glm" headers/glm && ln -sfn /usr/include/catch2 headers/catch2
} 9>"$out/glm.lock"

compile() {
    "${compiler[@]}" -std=c++20 "${warnings[@]}" -I"$library" -I"$root/tests" -I"$here" -isystem headers "$@"
}

# A call that never ends is a failure too.
execute() { timeout "${limit:-1200}" "${emulator[@]}" "$@"; }

run_probe() {
    # An unoptimised build takes long over a run, so it makes only one.
    local threads=(0 1 2 5)
    [[ ${flags[0]} != -O0 ]] || threads=(2)
    # With threads, Emscripten would first spend minutes on its own libraries.
    [[ $toolchain != wasm ]] || threads=(0)
    compile "${flags[@]}" -ffp-contract=off -c "$here/engine.cpp" -o engine.o
    compile "$here/probe.cpp" engine.o "$@" "${link_flags[@]}" -o "probe$suffix"
    execute "./probe$suffix" "${threads[@]}"
}

# Leaves nothing of the library in reach but the generated header.
use_single_header() {
    library=$PWD/include
    cmake -DOUTPUT="$library/graze/graze.hpp" -P "$root/cmake/single_header.cmake"
    mkdir -p "$library"/graze/{core,cook}
    echo '#include <graze/graze.hpp>' | tee "$library"/graze/{core/thread_pool,cook/save}.hpp >/dev/null
    echo '#include <graze/graze.hpp>' | compile -fsyntax-only -x c++ -
    flags+=(-DGRAZE_WITH_THREAD_POOL -DGRAZE_WITH_COOK -DGRAZE_WITH_DEBUG)
}

run_single() {
    use_single_header
    run_probe
}

# An unoptimised probe that calls an optimised library, whose file has already included the header.
run_compiled() {
    use_single_header
    flags+=(-DGRAZE_COMPILED)
    printf '#include <graze/graze.hpp>\n#define GRAZE_IMPLEMENTATION\n#include <graze/graze.hpp>\n' >library.cpp
    compile "${flags[@]}" -O1 -ffp-contract=off -c library.cpp
    run_probe library.o
}

# The linker keeps the first copy of each inline function. With one file optimised and the other not, a function from
# one calls functions from the other.
run_mixed() {
    need_tool qemu-x86_64
    run_probe
    compile -O0 -ffp-contract=off -DMATRIX_ENGINE=second_engine -c "$here/engine.cpp" -o plain.o
    compile "$here/mixed.cpp" engine.o plain.o -pthread -o wide_first
    compile "$here/mixed.cpp" plain.o engine.o -pthread -o plain_first
    execute ./wide_first
    execute qemu-x86_64 -cpu Nehalem ./plain_first second
    execute ./plain_first
}

run_fast_math() {
    compile "${flags[@]}" -ffast-math "$here/fast_math.cpp" -o fast_math
    limit=300 execute ./fast_math
}

run_mismatch() {
    local source=$here/mismatch.cpp most_notes=6 calls other line
    calls=$(grep -nE '^ .*OTHER' "$source" | cut -d: -f1)
    compile -fsyntax-only "$source"
    [[ $toolchain == gcc ]] || flags+=(-ferror-limit=0)
    for other in 3,float 2,double; do
        if LC_ALL=C compile "${flags[@]}" -fsyntax-only -DMATRIX_OTHER="$other" "$source" 2>errors; then return 1; fi
        cat errors
        if grep 'error:' errors | grep -v 'graze: this call'; then return 1; fi
        for line in $calls; do grep -q "mismatch.cpp:$line:" errors; done
        (($(grep -c 'error:' errors) <= $(wc -w <<<"$calls") + 1))
        (($(grep -cvE '^In file included|^ +from |^[ 0-9]+\|' errors) <= most_notes * $(grep -c 'error:' errors)))
    done
}

run_suite() {
    local options=(-DCMAKE_CXX_COMPILER="${compiler[0]}" -DCMAKE_CXX_FLAGS="${compiler[*]:1}")
    [[ -f headers/catch2/catch.hpp ]] || unable "Catch2 2 is not installed"
    if [[ -n $system ]]; then
        options+=(-DCMAKE_SYSTEM_NAME="$system" -DCMAKE_CROSSCOMPILING_EMULATOR="$(IFS=';' && echo "${emulator[*]}")")
    fi
    cmake -S "$root" -B . "${options[@]}" -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_FLAGS_RELEASE="${flags[*]}" \
        -DCMAKE_PROJECT_graze_INCLUDE="$here/suite.cmake" -DMATRIX_HEADERS="$PWD/headers" \
        -DGRAZE_ASSERTIONS=ON -DGRAZE_COMPILE_ONCE=$([[ $toolchain == clang14 ]] && echo OFF || echo ON) \
        -DGRAZE_BUILD_BENCHMARKS=OFF -DGRAZE_BUILD_EXAMPLES=OFF \
        -DGRAZE_TEST_FILES="${GRAZE_TEST_FILES:-^(broad|composite|core|debug|docs|motion|narrow|query|shapes|world)/|^[^/]*$}"
    cmake --build . --target graze_tests --parallel 1
    limit=7200 execute "bin/tests$suffix" --min-duration 5
}

# Runs in a subshell, which the first failing command ends. Its status is 3 if the row cannot run.
run_row() (
    set -e
    load "$1"
    cd "$out/$1"
    library=$root/include
    if [[ -n $conda ]]; then
        need_tool micromamba
        CONDA_PREFIX=$(from_conda "$conda") || unable "conda-forge did not give $conda"
        export CONDA_PREFIX PATH=$CONDA_PREFIX/bin:$PATH
    fi
    for tool in "${compiler[0]}" "${emulator[@]:0:1}" cmake; do need_tool "$tool"; done
    [[ ${flags[*]} != *-mavx2* ]] || need_avx2
    link_headers
    export WINEPREFIX=$out/wine WINEDEBUG=-all
    if command -v ninja >/dev/null && [[ ! -f CMakeCache.txt ]]; then export CMAKE_GENERATOR=Ninja; fi
    "run_$kind"
)

record_row() {
    local start=$SECONDS status
    run_row "$1" >"$out/$1/log" 2>&1
    status=$?
    echo "$status $((SECONDS - start))" >"$out/$1/status"
    echo "matrix: $1 has ended"
}

# Prints the table, and fails unless every row passed with the recorded hash of its number type.
report() {
    local name status seconds verdict note hash real failed=0 table=''
    for name in "${chosen[@]}"; do
        read -r status seconds <"$out/$name/status" || status=1
        note=$(tr -d '\r' <"$out/$name/log" | grep -E '^(hash|cannot run:|All tests passed|test cases:) ' | tail -n 1)
        verdict=passed real=float
        [[ ${recipe[$name]} != *MATRIX_REAL=double* ]] || real=double
        while read -r _ hash _; do
            grep -Fqx "$real $hash" "$here/hashes.txt" || verdict="HASH DIFFERS"
        done < <(grep '^hash ' "$out/$name/log")
        if ((status == 3)) && [[ $note == cannot* ]]; then
            verdict="NOT RUN"
        elif ((status != 0)); then
            verdict=FAILED
            printf '\n== The end of build/matrix/%s/log\n' "$name" && tail -n 30 "$out/$name/log" | cut -c 1-300
        fi
        [[ $verdict == passed ]] || failed=1
        table+=$(printf '\n%-16s %-12s %5d s  %s' "$name" "$verdict" "$seconds" "$note")
    done
    echo "$table"
    return $failed
}

list_packages=false
chosen=()
for argument; do
    case $argument in
    --packages) list_packages=true ;;
    -h | --help) $list_packages || usage; exit ;;
    compact) chosen+=("${compact[@]}") ;;
    light) for name in "${names[@]}"; do [[ $name == suite-* ]] || chosen+=("$name"); done ;;
    suites) for name in "${names[@]}"; do [[ $name != suite-* ]] || chosen+=("$name"); done ;;
    *)
        [[ -n $argument && -n ${recipe[$argument]:-} ]] ||
            { usage >&2 && echo "matrix: no row is named '$argument'" >&2 && exit 2; }
        chosen+=("$argument")
        ;;
    esac
done
((${#chosen[@]})) || chosen=("${names[@]}")
mapfile -t chosen < <(printf '%s\n' "${chosen[@]}" | awk '!seen[$0]++')

if $list_packages; then
    for name in "${chosen[@]}"; do load "$name" && printf '%s\n' libglm-dev "${packages[@]}"; done | sort -u
    exit
fi

for name in "${chosen[@]}"; do
    mkdir -p "$out/$name" && rm -f "$out/$name/status"
    while (($(jobs -pr | wc -l) >= jobs)); do wait -n; done
    record_row "$name" &
done
wait
report
