# What Orrery does about the compiler flags of a parent project.

# Whatever those are, a library gets no fused or reordered arithmetic, for the same bits everywhere;
# and it gets exceptions, since the standard library and oneTBB throw when memory runs out.
function(orrery_override_flags target)
    if(MSVC)
        target_compile_options(${target} PRIVATE /fp:precise /EHsc
                               $<$<CXX_COMPILER_ID:Clang>:/clang:-ffp-contract=off>)
        return()
    endif()
    target_compile_options(${target} PRIVATE -fno-fast-math -ffp-contract=off -fno-math-errno)
    # So that a stack which is too small faults at its guard page. MSVC and MinGW always probe.
    include(CheckCXXCompilerFlag)
    check_cxx_compiler_flag("-Werror -fstack-clash-protection" ORRERY_HAS_STACK_PROBES)
    if(ORRERY_HAS_STACK_PROBES AND NOT WIN32)
        target_compile_options(${target} PRIVATE -fstack-clash-protection)
    endif()
    # GCC's vectoriser fuses in spite of -ffp-contract=off, wherever the processor can. The kernels
    # turn their instruction sets on by attribute, so they lose nothing here.
    if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
        if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
            target_compile_options(${target} PRIVATE -mno-fma -mno-fma4 -mno-avx512f)
        else()
            target_compile_options(${target} PRIVATE -fno-tree-slp-vectorize)
        endif()
    endif()
    # A program has one kind of exceptions. WebAssembly's own cost nothing until one is thrown, so
    # the kind that goes through JavaScript is used only if the parent has chosen it.
    set(exceptions -fexceptions)
    if(EMSCRIPTEN)
        get_directory_property(options COMPILE_OPTIONS)
        if(NOT "${CMAKE_CXX_FLAGS} ${options}" MATCHES "-fexceptions|EXCEPTION_CATCHING")
            set(exceptions -fwasm-exceptions)
        endif()
        target_compile_options(${target} PRIVATE -msimd128)
        target_link_options(${target} INTERFACE ${exceptions})
    endif()
    target_compile_options(${target} PRIVATE ${exceptions})
endfunction()

# With several configurations in one build, the choice is made later, and nothing is said.
function(orrery_warn_if_unoptimised)
    string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
    get_directory_property(options COMPILE_OPTIONS)
    set(flags " ${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${type}} ${options}")
    if(NOT CMAKE_CONFIGURATION_TYPES AND NOT flags MATCHES "[ ;:][-/]O([1-3sxz]|fast)")
        message(WARNING "Orrery is being built without optimisation, which makes it tens of times "
                "slower. Set CMAKE_BUILD_TYPE to Release or RelWithDebInfo, or else turn "
                "ORRERY_WARN_UNOPTIMISED off.")
    endif()
endfunction()
