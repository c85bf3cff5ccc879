#!/usr/bin/env bash
# Usage: configure.sh WORK_FOLDER
# Where Orrery gets its dependencies, and what it says when it cannot. Nothing is compiled.
set -euo pipefail

here=$(realpath "$(dirname "$0")")
work=$1
rm -rf "$work"
mkdir -p "$work"
cd "$work"

fail() {
    printf '%s\n' "$output" "$1" >&2
    exit 1
}

# Configures a folder afresh, and keeps CMake's words, on one line, in $output.
configure() {
    local status=0
    rm -f build/CMakeCache.txt
    output=$(cmake -S "$1" -B build --no-warn-unused-cli -DFETCHCONTENT_FULLY_DISCONNECTED=ON \
        "${@:2}" 2>&1 | tr -s ' \n' ' ') || status=$?
    return "$status"
}

succeeds() { configure "$@" || fail "It failed with: $*"; }
fails() { ! configure "$@" || fail "It succeeded with: $*"; }
says() { [[ $output == *"$1"* ]] || fail "It does not say: $1"; }
omits() { [[ $output != *"$1"* ]] || fail "It says: $1"; }

# The project itself leaves out what it cannot build, unless that was asked for.
lacking=(-DCMAKE_DISABLE_FIND_PACKAGE_{SDL2,benchmark,Catch2}"=ON")
succeeds "$here/../.." "${lacking[@]}"
says "leaving out orrery-demo, for lack of SDL2"
says "leaving out orrery-bench, for lack of benchmark"
says "leaving out the tests, for lack of Catch2"
omits "leaving out orrery-pose"
fails "$here/../.." "${lacking[@]}" -DORRERY_BUILD_DEMO=ON
says "orrery-demo cannot be built without SDL2"
rm -r build

# A parent's own targets win over the installed packages.
succeeds "$here/parent" -DOWN_TARGETS=ON -DCMAKE_BUILD_TYPE=Release
omits "without optimisation"
for name in hwy meshoptimizer; do
    grep -q "parent-$name" build/compile_commands.json || fail "The parent's $name is not used"
done

succeeds "$here/parent" -DCMAKE_DISABLE_FIND_PACKAGE_simdjson=ON
says "leaving out orrery::gltf, for lack of simdjson"
says "without optimisation"

# Packages that are too old, as Ubuntu 22.04's are, and that fail if they are imported.
for package in hwy:0.16.0 simdjson:1.0.2; do
    name=${package%:*}
    mkdir -p "old/lib/cmake/$name" "source/$name"
    echo "set(PACKAGE_VERSION ${package#*:})" >"old/lib/cmake/$name/$name-config-version.cmake"
    echo 'message(FATAL_ERROR imported)' >"old/lib/cmake/$name/$name-config.cmake"
    printf '%s\n' "add_library($name INTERFACE)" "target_include_directories($name INTERFACE fetched-$name)" \
        >"source/$name/CMakeLists.txt"
    mkdir "source/$name/fetched-$name"
done
old=("-DCMAKE_PREFIX_PATH=$work/old" -DHIDDEN_PACKAGES="hwy;simdjson")
succeeds "$here/parent" "${old[@]}" \
    "-DFETCHCONTENT_SOURCE_DIR_HWY=$work/source/hwy" "-DFETCHCONTENT_SOURCE_DIR_SIMDJSON=$work/source/simdjson"
says "is version 0.16.0, and 1.0.3 or later is needed"
for name in hwy simdjson; do
    grep -q "fetched-$name" build/compile_commands.json || fail "The downloaded $name is not used"
done
fails "$here/parent" "${old[@]}" -DORRERY_DOWNLOAD_DEPENDENCIES=OFF
says "Orrery needs hwy 1.0.3 or later"

# A version that is new enough is found behind one that is not.
succeeds "$here/parent" "-DCMAKE_PREFIX_PATH=$work/old" -DORRERY_DOWNLOAD_DEPENDENCIES=OFF
omits "leaving out"

succeeds "$here/parent" -DOWN_DRACO=ON
grep -q 'parent/src .*draco\.cpp' build/compile_commands.json || fail "Draco's headers are not found"

# A downloaded oneTBB, which names its folders and its debug library as upstream's does.
mkdir -p source/tbb
cat >source/tbb/CMakeLists.txt <<'END'
file(TOUCH ${CMAKE_CURRENT_BINARY_DIR}/tbb.cpp)
add_library(tbb ${CMAKE_CURRENT_BINARY_DIR}/tbb.cpp)
target_include_directories(tbb INTERFACE $<INSTALL_INTERFACE:include>)
set_target_properties(tbb PROPERTIES DEBUG_POSTFIX _debug RUNTIME_OUTPUT_DIRECTORY_DEBUG elsewhere)
install(TARGETS tbb EXPORT tbb)
install(EXPORT tbb DESTINATION lib)
END
rm -r build
succeeds "$here/parent" -G 'Ninja Multi-Config' -DCMAKE_RUNTIME_OUTPUT_DIRECTORY=/programs -DORRERY_INSTALL=ON \
    -DCMAKE_DISABLE_FIND_PACKAGE_TBB=ON "-DFETCHCONTENT_SOURCE_DIR_TBB=$work/source/tbb"
says "The debug DLL goes to /programs/Debug."
grep -q -- -ltbb_debug build/orrery/pkgconfig/Debug/orrery.pc || fail "orrery.pc names another oneTBB"
