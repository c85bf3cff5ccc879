#!/usr/bin/env bash
# ./run check-all: the slow checks. CI runs the steps asan and tsan alone.
set -euo pipefail

cd "$(dirname "$0")/.."
# shellcheck source=.ci/packages.sh
source .ci/packages.sh

all_steps=(clang asan tsan newest arm fuzz)

usage() {
    cat <<'END'
Usage: ./run check-all [STEP...]

  clang   everything, built with Clang
  asan    the libraries' tests under AddressSanitizer and UBSan
  tsan    the core's threaded tests and animation's under ThreadSanitizer
  newest  all but the demo, with conda-forge's newest compiler and libraries; needs micromamba
  arm     the core's and animation's tests on 64-bit ARM, in qemu; needs Debian's package sources
  fuzz    each fuzzer, for FUZZ_SECONDS (by default 600)

With no STEP it runs them all. Each builds in build/STEP.
END
}

# Configures, builds and tests a preset. Further arguments go to CTest.
test_preset() {
    cmake --preset "$1"
    cmake --build "build/$1"
    ctest --test-dir "build/$1" --no-tests=error "${@:2}"
}

step_clang() {
    need "${test_packages[@]}" "${clang_packages[@]}"
    test_preset clang
}

# The consumers are outside projects, which link no sanitizer's runtime.
step_asan() {
    need "${test_packages[@]}" "${clang_packages[@]}"
    test_preset asan --label-exclude consumer
}

step_tsan() {
    need "${test_packages[@]}" "${clang_packages[@]}"
    cmake --preset tsan
    cmake --build build/tsan --target orrery-test-{core,internals,animation}
    build/tsan/bin/orrery-test-core '[threads]'
    build/tsan/bin/orrery-test-internals '[threads]'
    build/tsan/bin/orrery-test-animation
}

step_newest() {
    need git python3
    if ! command -v micromamba >/dev/null; then
        echo "check-all: the step 'newest' needs micromamba on the PATH" >&2
        exit 1
    fi
    export CONDA_PREFIX=$PWD/build/newest-environment
    [[ -d $CONDA_PREFIX ]] ||
        micromamba create --yes --quiet --prefix "$CONDA_PREFIX" --channel conda-forge \
            cxx-compiler cmake ninja glm libhwy tbb-devel simdjson meshoptimizer cli11 catch2 benchmark \
            nlohmann_json
    export PATH=$CONDA_PREFIX/bin:$PATH CXX=$CONDA_PREFIX/bin/g++
    test_preset newest
}

# Unpacks Debian's ARM libraries under build/, which leaves the system's own packages alone.
unpack_arm_libraries() {
    local state=$PWD/build/arm-packages package
    local apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64
        -o "Dir::State=$state" -o "Dir::State::status=$state/status" -o "Dir::Cache=$state"
        -o Debug::NoLocking=true)
    mkdir -p "$state"/{lists,archives}/partial
    touch "$state/status"
    "${apt[@]}" update || true
    "${apt[@]}" install --download-only --no-install-recommends \
        libglm-dev libhwy-dev libtbb-dev catch2
    for package in "$state"/archives/*{glm,hwy,tbb,catch2}*.deb; do
        dpkg-deb --extract "$package" build/arm-root
    done
}

step_arm() {
    need cmake ninja-build g++-aarch64-linux-gnu qemu-user python3
    [[ -d build/arm-root ]] || unpack_arm_libraries
    cmake --preset arm
    cmake --build build/arm --target orrery-test-{core,internals,animation}
    ctest --test-dir build/arm --no-tests=error --tests-regex '^(core|internals|animation)$'
}

# What a fuzzer learns is kept in build/fuzz/corpus, and an input that fails in build/fuzz.
step_fuzz() {
    need "${test_packages[@]}" "${clang_packages[@]}"
    cmake --preset fuzz
    local fuzzers fuzzer name folders
    fuzzers=$(cmake --build build/fuzz --target help | grep -oE '^orrery-fuzz-[a-z_-]+' | sort -u)
    for fuzzer in $fuzzers; do
        name=${fuzzer#orrery-fuzz-}
        cmake --build build/fuzz --target "$fuzzer"
        folders=("build/fuzz/corpus/$name")
        mkdir -p "${folders[0]}"
        [[ ! -d tests/fuzz/seeds/$name ]] || folders+=("tests/fuzz/seeds/$name")
        # Long inputs from the start: at these speeds the length would take hours to grow.
        "build/fuzz/bin/$fuzzer" -max_total_time="${FUZZ_SECONDS:-600}" -timeout=20 -len_control=0 \
            -artifact_prefix="build/fuzz/$name-" "${folders[@]}"
    done
}

(($# > 0)) || set -- "${all_steps[@]}"
for step; do
    if [[ $step == -h || $step == --help ]]; then
        usage
        exit
    elif ! declare -F "step_$step" >/dev/null; then
        echo "check-all: there is no step '$step'" >&2
        usage >&2
        exit 2
    fi
done

# A step has a shell of its own, so that its first failure ends it alone. Bash would ignore that
# failure if the step were the condition of an `if`.
set +e
outcomes=()
for step; do
    echo "check-all: $step" >&2
    (set -e; "step_$step")
    case $? in
    0) outcomes+=("$step: passed") ;;
    *) outcomes+=("$step: FAILED") ;;
    esac
done
printf 'check-all: %s\n' "${outcomes[@]}"
[[ ${outcomes[*]} != *FAILED* ]]
