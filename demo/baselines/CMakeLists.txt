include(${PROJECT_SOURCE_DIR}/bench/peers/plain.cmake)

orrery_add_plain_library(orrery_baselines character_baselines.cpp dispatch.cpp orbit_baselines.cpp)
target_include_directories(orrery_baselines PUBLIC ..)
if(MINGW AND CMAKE_SYSTEM_PROCESSOR MATCHES "AMD64|x86_64")
    # GCC does not align the stack for 256-bit vectors on Windows.
    target_compile_options(orrery_baselines PRIVATE -mprefer-vector-width=128)
endif()
