#!/usr/bin/env bash
# Installs what one command needs, builds it under build/, and runs it. Paths in ARGS are relative to the caller.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)}

usage() {
    cat <<END
usage: cmake/run.sh COMMAND
  demo [MODEL.obj]      10,000 moving shapes through every broad phase; see "demo --help"
  test [ARGS]           the tests; ARGS go to ctest
  bench [ARGS]          the benchmarks; ARGS go to Google Benchmark
  peers [ARGS]          graze against Jolt, Bullet, Box2D, Box3D and Embree, where installed; see "peers --help"
  lint [FILES]          format, header and clang-tidy checks
  docs                  the API reference, as build/reference/index.html
  smoke                 every example, game and benchmark, briefly; the games open under Xvfb
  matrix [ROWS]         other compilers, processors and settings; see "matrix --help"
  fuzz [SECONDS [NAME]] the fuzzers, under sanitizers
  example NAME [ARGS]   one of: $(examples | xargs)
END
}

games() { (cd "$root/examples" && dirname -- */window); }
examples() { games && (cd "$root/examples" && basename -s .cpp -- *.cpp); }
has() { command -v "$1" >/dev/null; }
fail() { echo "run.sh: $1" >&2 && exit 2; }

# Installs the build tools and the named Debian packages, where missing. Without apt-get, CMake fetches the libraries.
need() {
    local missing=() sudo=() package
    if has apt-get; then
        [[ -n ${CXX:-} ]] || has c++ || missing+=(g++)
        has cmake || missing+=(cmake)
        has ninja || has make || missing+=(ninja-build)
        for package in libglm-dev "$@"; do
            [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
        done
    fi
    if ((${#missing[@]})); then
        echo "run.sh: installing the missing Debian packages: ${missing[*]}"
        ((EUID == 0)) || sudo=(sudo)
        "${sudo[@]}" apt-get update -qq || true
        "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" ||
            echo "run.sh: could not install them; going on, and CMake will fetch the libraries that it lacks" >&2
    fi
    has cmake || fail "CMake 3.25 or later is needed, and none is on the PATH"
    if has ninja; then export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}; fi
}

build() { (cd "$root" && cmake --preset "$1" --log-level=WARNING && cmake --build --preset "$@"); }

loaders=(libtinyobjloader-dev libstb-dev)
viewer=(libglfw3-dev libepoxy-dev libimgui-dev libgl1 libgl1-mesa-dri)
command=${1:-}
shift || true
if [[ $command == example && ${1:-} == demo ]]; then command=demo && shift; fi

case $command in
demo)
    need "${loaders[@]}"
    build demo --target graze_demo
    exec "$root/build/demo/bin/demo" --svg "$root/build/demo.svg" "$@"
    ;;
test)
    need catch2
    build test
    cd "$root" && exec ctest --preset test --parallel "$CMAKE_BUILD_PARALLEL_LEVEL" "$@"
    ;;
bench)
    need libbenchmark-dev
    build bench
    exec "$root/build/bench/bin/bench" --plot="$root/build/bench.svg" "$@"
    ;;
peers)
    need libbenchmark-dev
    build bench --target graze_peers
    exec "$root/build/bench/bin/peers" "$@"
    ;;
lint)
    need catch2 libbenchmark-dev "${loaders[@]}" "${viewer[@]}" libtbb-dev clang-format-19 clang-tidy-19
    build lint
    exec "$root/cmake/lint.sh" "$@"
    ;;
smoke)
    need libbenchmark-dev "${loaders[@]}" "${viewer[@]}" libtbb-dev xvfb xauth netpbm
    build smoke
    exec "$root/tests/examples/smoke.sh" "$root/build/smoke/bin"
    ;;
matrix)
    packages=$("$root/cmake/matrix.sh" --packages "$@")
    need $packages # One word each.
    exec "$root/cmake/matrix.sh" "$@"
    ;;
fuzz)
    need clang-19 libclang-rt-19-dev
    exec "$root/cmake/fuzz.sh" "$@"
    ;;
docs)
    need doxygen
    has doxygen || fail "Doxygen 1.9.4 or later is needed, and none is on the PATH"
    (cd "$root" && rm -rf build/reference && doxygen docs/Doxyfile)
    echo "$root/build/reference/index.html"
    ;;
example)
    grep -Fqx -- "${1:-}" <<<"$(examples)" || fail "no example is named '${1:-}'; there are: $(examples | xargs)"
    if [[ $1 == one_tbb ]]; then
        need "${loaders[@]}" libtbb-dev
    elif grep -Fqx -- "$1" <<<"$(games)"; then
        need "${loaders[@]}" "${viewer[@]}"
    else
        need "${loaders[@]}"
    fi
    build examples --target "graze_example_$1"
    exec "$root/build/examples/bin/$1" "${@:2}"
    ;;
help | -h | --help) usage ;;
"") usage >&2 && exit 2 ;;
*) usage >&2 && fail "no command is named '$command'" ;;
esac
