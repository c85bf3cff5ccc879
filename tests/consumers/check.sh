#!/usr/bin/env bash
# Usage: check.sh archive|shared|fetched BUILD_FOLDER
# What it builds is kept under BUILD_FOLDER, so that a second run is quick.
set -euo pipefail

here=$(realpath "$(dirname "$0")")
source=$(realpath "$here/../..")
build=$2
work=$build/tests/consumers/$1
prefix="$work/moved here"
mkdir -p "$work"
cd "$work"

fail() {
    echo "$1" >&2
    exit 1
}

# The options that make CMake behave as if these packages were not installed.
without() {
    printf -- '-DCMAKE_DISABLE_FIND_PACKAGE_%s=ON\n' "$@"
}

# Builds and runs an outside project: its folder here, a folder to build in, and CMake's options.
consume() {
    cmake -S "$here/$1" -B "$2" --no-warn-unused-cli "${@:3}"
    cmake --build "$2"
    ctest --test-dir "$2" --output-on-failure --no-tests=error
}

# Packs a build, unpacks it and moves it to $prefix.
unpack_archive_of() {
    rm -rf packed "$prefix"
    cpack --config "$1/CPackConfig.cmake" -B packed
    tar -xf packed/*.tar.gz -C packed
    mv packed/orrery-*/ "$prefix"

    [[ -f $prefix/share/doc/orrery/LICENSE ]] || fail "The archive has no licence"
    ! grep -rF -e "\"$source/" -e "\"$build/" "$prefix" --include='*.cmake' ||
        fail "The package config names the folders that it was made in"
    objdump -p "$prefix"/lib*/liborrery_c*.so | grep -E 'SONAME +liborrery_cd?\.so\.[0-9]+$' >/dev/null ||
        fail "There is no shared C library whose name has the major version alone"
    "$prefix/bin/orrery-pose" "$source/demo/pose/tank.gltf" --json | grep '"world"' >/dev/null ||
        fail "The installed orrery-pose does not run"
}

# The build under test, as a user downloads it.
check_archive() {
    unpack_archive_of "$build"
    consume installed flag-sets "-Dorrery_ROOT=$prefix" -DWITH_FLAG_SETS=ON
    consume c c-consumer "-Dorrery_ROOT=$prefix" -DWITH_CXX=ON

    # From a folder with a plain name, since pkg-config's output is split at spaces.
    local flags
    ln -sfn "$prefix" link
    read -ra flags < <(PKG_CONFIG_PATH=$(echo "$work"/link/lib*/pkgconfig):${CONDA_PREFIX:-}/lib/pkgconfig \
        pkg-config --cflags --libs orrery-gltf)
    "$CXX" -std=c++20 -DWITH_GLTF "$here/program.cpp" "${flags[@]}" -o by-pkg-config
    LD_LIBRARY_PATH=$(echo "$work"/link/lib*) ./by-pkg-config

    local no_gltf message
    mapfile -t no_gltf < <(without simdjson meshoptimizer)
    consume installed core-alone "-Dorrery_ROOT=$prefix" -DWITH_GLTF=OFF "${no_gltf[@]}"
    if grep -qix 'BUILD_SHARED_LIBS:[A-Z]*=\(on\|1\|true\)' "$build/CMakeCache.txt"; then
        return
    fi
    message=$(cmake -S "$here/installed" -B lacking "-Dorrery_ROOT=$prefix" "${no_gltf[@]}" 2>&1) &&
        fail "orrery::gltf was found without its dependencies"
    [[ $message == *"orrery::gltf is not available"*simdjson* ]] || fail "Unclear: $message"
}

# Shared libraries. Unoptimised, they build fastest and have the most symbols that could leak.
check_shared() {
    cmake -S "$source" -B orrery -DBUILD_SHARED_LIBS=ON -DCMAKE_BUILD_TYPE=None \
        -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0 -DORRERY_BUILD_{TESTS,BENCH,DEMO}=OFF
    cmake --build orrery
    unpack_archive_of orrery

    local names name private
    names=$(nm --dynamic --demangle --defined-only --format=just-symbols "$prefix"/lib*/*.so |
        sed -E '/:$|^$/d; s/^(vtable|typeinfo|typeinfo name) for //; s/[[(<].*//' | sort -u)
    [[ $names == *orrery::describe* ]] || fail "The libraries export nothing"
    while read -r name; do
        if [[ $name != orrery[:_]* ]] || ! grep -rqwF -- "${name##*::}" "$prefix/include" "$source"/lib/src/{binding,archive/envelope.hpp,animation/assets/clip_data.hpp}; then
            fail "$name is exported, but no header declares it"
        fi
    done <<<"$names"

    mapfile -t private < <(without hwy TBB simdjson meshoptimizer)
    consume installed consumer "-Dorrery_ROOT=$prefix" "${private[@]}"
    consume c c-consumer "-Dorrery_ROOT=$prefix" "${private[@]}"
}

# A subproject, on a machine that has glm and Highway alone.
check_fetched() {
    # A repository of the files as they are now, committed or not.
    local git=(git --git-dir="$work/orrery.git" --work-tree="$source" -C "$source"
        -c user.name=test -c user.email=test@localhost -c commit.gpgsign=false) absent
    git init --quiet --bare --initial-branch=main orrery.git
    "${git[@]}" add CMakeLists.txt LICENSE lib demo bench tests
    "${git[@]}" commit --quiet --no-verify --allow-empty --message "Take a snapshot"

    mapfile -t absent < <(without TBB simdjson meshoptimizer CLI11 SDL2 Catch2 benchmark)
    consume fetched consumer "-DREPOSITORY=file://$work/orrery.git" \
        "-DCOMMIT=$("${git[@]}" rev-parse HEAD)" "${absent[@]}"
}

"check_$1"
