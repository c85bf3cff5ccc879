option(ORRERY_BENCH_ENGINES "Benchmark OGRE-Next and OpenSceneGraph too, where they are found" ON)
set(ORRERY_OGRE_PREFIX "" CACHE PATH "Where OGRE-Next 2.3 is installed")

# The peers get every advantage that a program built for one machine has. Orrery is as shipped.
include(plain.cmake)
orrery_add_plain_library(orrery_bench_peers
    flat.cpp plain_crowd.cpp plain_game.cpp plain_scene.cpp pointer.cpp stream.cpp)
target_link_libraries(orrery_bench_peers PRIVATE TBB::tbb)
if(NOT MSVC)
    include(CheckCXXCompilerFlag)
    check_cxx_compiler_flag(-march=native ORRERY_HAS_MARCH_NATIVE)
    check_cxx_compiler_flag(-mno-avx512f ORRERY_HAS_NO_AVX512)
    if(ORRERY_HAS_MARCH_NATIVE)
        target_compile_options(orrery_bench_peers PRIVATE -march=native)
    endif()
    if(ORRERY_HAS_NO_AVX512)
        # With AVX-512, GCC 12's code for glm takes up to 1.6 times as long.
        set_source_files_properties(plain_scene.cpp PROPERTIES COMPILE_OPTIONS "-mno-avx512f;-mtune=generic")
    endif()
endif()

if(NOT ORRERY_BENCH_ENGINES)
    return()
endif()

# OGRE-Next's prefix may hold other builds of our dependencies, so take only OGRE-Next from it.
set(prefixes ${ORRERY_OGRE_PREFIX} $ENV{ORRERY_OGRE_PREFIX} ${PROJECT_SOURCE_DIR}/build/ogre)
find_library(ORRERY_OGRE_LIBRARY OgreNextMain HINTS ${prefixes} PATH_SUFFIXES lib)
find_path(ORRERY_OGRE_HEADERS OgreSceneManager.h HINTS ${prefixes}
          PATH_SUFFIXES include/OGRE-Next OGRE-Next)
cmake_path(GET ORRERY_OGRE_LIBRARY PARENT_PATH ogre_libraries)
set(ogre_plugin ${ogre_libraries}/OGRE-Next/RenderSystem_NULL${CMAKE_SHARED_MODULE_SUFFIX})
if(ORRERY_OGRE_HEADERS AND EXISTS ${ogre_plugin})
    message(STATUS "orrery-bench: with OGRE-Next from ${ogre_libraries}")
    target_sources(orrery_bench_peers PRIVATE ogre.cpp)
    # As C++20, Clang rejects its headers for a vector of an incomplete type.
    set_source_files_properties(ogre.cpp PROPERTIES
        COMPILE_OPTIONS $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-std=c++17>)
    target_include_directories(orrery_bench_peers SYSTEM PRIVATE ${ORRERY_OGRE_HEADERS})
    target_compile_definitions(orrery_bench_peers PUBLIC ORRERY_BENCH_OGRE
                               PRIVATE ORRERY_BENCH_OGRE_PLUGIN="${ogre_plugin}")
    target_link_libraries(orrery_bench_peers PRIVATE ${ORRERY_OGRE_LIBRARY})
    if(CMAKE_SYSTEM_NAME STREQUAL Linux)
        # conda-forge's build needs the newer libstdc++ that lies beside it, and is loaded with it.
        target_link_options(orrery_bench_peers INTERFACE LINKER:--allow-shlib-undefined)
    endif()
else()
    message(STATUS "orrery-bench: without OGRE-Next")
endif()

find_package(OpenSceneGraph 3.6 QUIET)
if(OPENSCENEGRAPH_FOUND)
    message(STATUS "orrery-bench: with OpenSceneGraph")
    target_sources(orrery_bench_peers PRIVATE osg.cpp)
    target_include_directories(orrery_bench_peers SYSTEM PRIVATE ${OPENSCENEGRAPH_INCLUDE_DIRS})
    target_compile_definitions(orrery_bench_peers PUBLIC ORRERY_BENCH_OSG)
    target_link_libraries(orrery_bench_peers PRIVATE ${OPENSCENEGRAPH_LIBRARIES})
else()
    message(STATUS "orrery-bench: without OpenSceneGraph")
endif()
