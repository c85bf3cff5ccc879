name: build

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  # The full checks, on the system whose compilers and linters they are written for.
  debian:
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 60
    steps:
      - run: apt-get update && apt-get install --yes git
      - uses: actions/checkout@v4
      - run: .ci/run

  # The libraries and their tests, with each system's own compiler and downloaded dependencies.
  libraries:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, windows-2022, macos-15]
        shared: ["OFF", "ON"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with:
          repository: catchorg/Catch2
          ref: v2.13.10
          path: build/catch2-source
      - name: Install Catch2
        run: |
          cmake -S build/catch2-source -B build/catch2 -DBUILD_TESTING=OFF
          cmake --install build/catch2 --prefix build/prefix
      - name: Configure
        run: >
          cmake -S . -B build/ci -DCMAKE_BUILD_TYPE=Release -DBUILD_SHARED_LIBS=${{ matrix.shared }}
          "-DCMAKE_PREFIX_PATH=$GITHUB_WORKSPACE/build/prefix"
          -DORRERY_BUILD_GLTF=ON -DORRERY_BUILD_TESTS=ON
      - run: cmake --build build/ci --config Release --parallel 3
      - run: ctest --test-dir build/ci --build-config Release --output-on-failure --parallel 3
