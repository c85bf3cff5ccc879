#!/usr/bin/env bash
# Builds the demo for a browser, in build/web/site. Emscripten is the one on the PATH, or else
# conda-forge's.
set -euo pipefail

cd "$(dirname "$0")/.."
# shellcheck source=.ci/packages.sh
source .ci/packages.sh
# shellcheck source=.ci/sources.sh
source .ci/sources.sh

need cmake ninja-build libcli11-dev fonts-dejavu-core python3 xz-utils
command -v emcmake >/dev/null || use_conda_forge wasm emscripten
copy_header_packages libcli11-dev
unpack_sources libsdl2 imgui libstb

# With atomics, though not with threads, so that it can be linked either way.
emcmake cmake -S build/sources/libsdl2 -B build/web-sdl -G Ninja --install-prefix "$PWD/build/web-sdl/usr" \
    -DCMAKE_BUILD_TYPE=Release '-DCMAKE_C_FLAGS=-matomics -mbulk-memory' \
    -DSDL_{SHARED,TEST,AUDIO,RENDER,HAPTIC,HIDAPI,SENSOR,POWER,THREADS,PTHREADS}=OFF
cmake --build build/web-sdl --target install
offline emcmake cmake --preset web
cmake --build build/web
