# libFuzzer programs, for Clang. The `fuzz` preset instruments the libraries to match.
function(orrery_add_fuzzer name)
    set(target orrery-fuzz-${name})
    add_executable(${target} ${name}_fuzzer.cpp)
    orrery_configure(${target})
    target_include_directories(${target} PRIVATE ..)
    target_link_libraries(${target} PRIVATE ${ARGN})
    target_link_options(${target} PRIVATE -fsanitize=fuzzer)
endfunction()

if(ORRERY_BUILD_GLTF)
    orrery_add_fuzzer(gltf orrery::gltf)
endif()
orrery_add_fuzzer(api orrery_test_model orrery_test_twins)
