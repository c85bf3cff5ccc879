cmake_minimum_required(VERSION 3.22)
project(fetched_consumer CXX)
enable_testing()

# An engine's settings reach its subprojects too.
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
add_compile_options(-O1 -ffast-math -fno-exceptions -fno-rtti)

include(FetchContent)
set(ORRERY_USE_TBB OFF)
FetchContent_Declare(orrery GIT_REPOSITORY ${REPOSITORY} GIT_TAG ${COMMIT})
FetchContent_MakeAvailable(orrery)

add_executable(program ../program.cpp)
target_link_libraries(program PRIVATE orrery::orrery orrery::animation)
add_test(NAME program COMMAND program)

get_directory_property(folders DIRECTORY ${orrery_SOURCE_DIR} SUBDIRECTORIES)
if(NOT folders STREQUAL "${orrery_SOURCE_DIR}/lib")
    message(FATAL_ERROR "As a subproject Orrery adds more than its libraries: ${folders}")
endif()
if(CMAKE_BUILD_TYPE)
    message(FATAL_ERROR "Orrery has set its parent's build type")
endif()
