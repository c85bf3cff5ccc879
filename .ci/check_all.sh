#!/usr/bin/env bash
# ./run check-all: the slow checks. CI runs the steps asan and tsan alone.
set -euo pipefail

cd "$(dirname "$0")/.."
# shellcheck source=.ci/packages.sh
source .ci/packages.sh
# shellcheck source=.ci/sources.sh
source .ci/sources.sh

all_steps=(clang asan tsan long released newest offline fused arm windows wasm web bindgen actions fuzz)

usage() {
    cat <<'END'
Usage: ./run check-all [STEP...]

  clang    everything, built with Clang
  asan     the libraries' tests under AddressSanitizer and UBSan
  tsan     the core's threaded tests and animation's under ThreadSanitizer
  long     the core's long runs of random edits, under AddressSanitizer and UBSan
  released the last release's examples and command lines, with today's build; needs git's history
  newest   all but the demo, with conda-forge's GCC and Clang and the pinned libraries; needs micromamba
  offline  a game that fetches Orrery where no library is installed; needs Debian's package sources
  fused    looks for fused multiply-adds in the libraries, built for processors that have them
  arm      the core's and animation's tests on 64-bit ARM, in qemu; needs Debian's package sources
  windows  static and DLL builds with MinGW-w64, and the demo, under Wine; needs the same
  wasm     the libraries' tests as WebAssembly, under Node; needs the same, and micromamba
  web      the demo in headless Chromium, with threads and without; needs the same
  bindgen  checks the types that Rust's bindgen gives the C API's constants
  actions  checks the workflow for GitHub Actions; needs micromamba
  fuzz     each fuzzer, for FUZZ_SECONDS (by default 600)

With no STEP it runs them all. They build in folders under build/.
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

step_long() {
    need "${test_packages[@]}" "${clang_packages[@]}"
    cmake --preset asan
    cmake --build build/asan --target orrery-test-core
    build/asan/bin/orrery-test-core '[long]'
}

# Programs that were written for the release, as they were then.
step_released() {
    need "${test_packages[@]}" git
    local release=52cd5ce work=$PWD/build/released example flags program
    cmake --preset test
    cmake --build build/test
    rm -rf "$work"
    cmake --install build/test --prefix "$work"
    git archive "$release" demo/examples demo/pose/tank.gltf tests/consumers/released | tar -xC "$work"
    read -ra flags < <(PKG_CONFIG_PATH=$(echo "$work"/lib*/pkgconfig) pkg-config --cflags --libs orrery-gltf)
    for example in "$work"/demo/examples/*.cpp; do
        c++ -std=c++20 -pthread "-DTANK_PATH=\"$work/demo/pose/tank.gltf\"" "$example" "${flags[@]}" \
            -o "${example%.cpp}"
        "${example%.cpp}"
    done
    for program in demo pose bench; do
        python3 -B "$work/tests/consumers/released/flags/${program}_flags.py" "build/test/bin/orrery-$program"
    done
}

# The version that Orrery downloads of a package.
pinned() {
    sed -nE "s/^set\(orrery_$1_release \S+ v?//p" lib/cmake/downloads.cmake
}

step_newest() {
    need git pkg-config python3
    # Of meshoptimizer, conda-forge may have only an earlier release.
    use_conda_forge newest cxx-compiler clangxx cmake ninja glm simdjson cli11 catch2 benchmark nlohmann_json \
        "libhwy=$(pinned hwy)" "tbb-devel=$(pinned TBB)" "meshoptimizer<=$(pinned meshoptimizer)"
    CXX=$CONDA_PREFIX/bin/g++ test_preset newest
    CXX=$CONDA_PREFIX/bin/clang++ test_preset newest-clang
}

step_offline() {
    need g++ cmake make xz-utils
    offline cmake -S tests/consumers/bare -B build/offline -DCMAKE_BUILD_TYPE=Release
    cmake --build build/offline --parallel "$(nproc)"
    ctest --test-dir build/offline --no-tests=error
}

step_fused() {
    need "${library_packages[@]}" clang
    local compiler level folder
    for compiler in g++ clang++; do
        for level in v3 v4; do
            folder=build/fused/$compiler-$level
            cmake --preset release -B "$folder" -DORRERY_BUILD_{POSE,DEMO,BENCH}=OFF \
                "-DCMAKE_CXX_COMPILER=$compiler" "-DCMAKE_CXX_FLAGS=-march=x86-64-$level -ffast-math"
            cmake --build "$folder"
            find "$folder" -name 'liborrery*.a' -exec objdump --disassemble --demangle {} + |
                awk '/>:$/ { name = $0 } /\tvmul[ps]/ { seen = 1 }
                     /\tvf[cn]?m(add|sub)/ { print "fused in " name; fused = 1 }
                     END { exit fused || !seen }' | uniq
        done
    done
}

step_arm() {
    need cmake ninja-build g++-aarch64-linux-gnu qemu-user python3
    [[ -d build/arm-root ]] || unpack_arm_libraries
    cmake --preset arm
    cmake --build build/arm --target orrery-test-{core,internals,animation}
    ctest --test-dir build/arm --no-tests=error --tests-regex '^(core|internals|animation)$'
}

step_windows() {
    need cmake ninja-build g++-mingw-w64-x86-64-posix wine wine64 xvfb xauth libgl1 libgl1-mesa-dri \
        catch2 libcli11-dev python3 xz-utils
    copy_header_packages catch2 libcli11-dev
    unpack_sources libsdl2 imgui libstb
    cmake -S build/sources/libsdl2 -B build/windows-sdl -G Ninja --toolchain "$PWD/.ci/mingw.cmake" \
        --install-prefix "$PWD/build/foreign-root/usr" -DCMAKE_BUILD_TYPE=None \
        -DSDL_{SHARED,TEST,AUDIO,RENDER,DIRECTX,HIDAPI,OPENGLES,VULKAN}=OFF
    cmake --build build/windows-sdl --target install

    local compiler=x86_64-w64-mingw32-g++-posix preset
    WINEPATH="$(dirname "$($compiler -print-file-name=libstdc++-6.dll)")"
    WINEPATH+=";$(dirname "$($compiler -print-file-name=libwinpthread-1.dll)")"
    export WINEPATH WINEPREFIX=$PWD/build/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml='
    export LC_ALL=C.UTF-8
    for preset in windows windows-dll; do
        offline cmake --preset "$preset"
        cmake --build "build/$preset" -- -k 0
        # One server for all the tests: Wine's own would keep each test's output open for seconds.
        # shellcheck disable=SC2016  # The inner shell expands it.
        xvfb-run --auto-servernum --server-args='-screen 0 1280x720x24' bash -c '
            mkdir -p "$WINEPREFIX" && wineserver --persistent && trap "wineserver --kill" EXIT &&
            wineboot && ctest --test-dir "$0" --no-tests=error' "build/$preset"
    done

    # Debian's compiler is patched to avoid these, so only the flag shows that others would be safe.
    grep -q 'kernels\.cpp' <(grep -F -- -muse-unaligned-vector-move build/windows/compile_commands.json)
}

step_wasm() {
    need cmake ninja-build catch2 libcli11-dev python3 xz-utils
    copy_header_packages catch2 libcli11-dev
    use_conda_forge wasm emscripten
    offline emcmake cmake --preset wasm
    cmake --build build/wasm -- -k 0
    ctest --test-dir build/wasm --no-tests=error
}

step_web() {
    need chromium chromium-driver python3-selenium python3-pil
    .ci/web.sh
    /usr/bin/python3 -B tests/demo/web/browser_test.py
}

# As MSVC sees the headers too, where an enumerator would be signed.
step_bindgen() {
    need bindgen "${clang_packages[@]}"
    local target rust expected
    for target in x86_64-linux-gnu x86_64-pc-windows-msvc; do
        rust=$(bindgen lib/include/orrery/orrery.h --no-rustfmt-bindings --allowlist-var 'ORRERY_.*' \
            -- -Ilib/include -ffreestanding "--target=$target" | tr -d ' \n')
        for expected in NULL_NODE:OrreryNode=0 DEAD_NODE:OrreryNode=18446744073709551615 NO_INDEX:u32=4294967295 \
            NULL_INSTANCE:OrreryInstance=0 'PACKED:[a-z_]*size[_t]*=0' 'REPEATED:[a-z_]*size[_t]*=18446744073709551615'; do
            [[ $rust =~ ORRERY_$expected\; ]] || { echo "check-all: bindgen lacks ORRERY_$expected" >&2; exit 1; }
        done
        [[ $rust == *_bindgen_ty_1=u32* && ! $rust =~ _bindgen_ty_[0-9]+=(i32|::std) ]]
    done
}

step_actions() {
    use_conda_forge actions actionlint
    actionlint .github/workflows/*.yml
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
        [[ $name != archive ]] || folders+=(tests/lib/archive/version*)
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
