# The pinned releases of the libraries' dependencies, and how each is built as a part of Orrery.
include(FetchContent)
if(POLICY CMP0135)
    cmake_policy(SET CMP0135 NEW)
endif()

# By package: the repository on GitHub, the tag, and the SHA-256 of its archive.
set(orrery_glm_release g-truc/glm 1.0.1
    9f3174561fd26904b23f0db5e560971cbf9b3cbda0b280f04d5c379d03bf234c)
set(orrery_hwy_release google/highway 1.4.0
    e72241ac9524bb653ae52ced768b508045d4438726a303f10181a38f764a453c)
set(orrery_TBB_release uxlfoundation/oneTBB v2023.1.0
    191288b52e1e6b17198000b64d77d194bb65e791be46ebc606e9b091781e2070)
set(orrery_simdjson_release simdjson/simdjson v3.12.3
    d0af071f2f4187d8b26b556e83ef832b634bd5feb4e2f537b9dabbd334d4e334)
set(orrery_meshoptimizer_release zeux/meshoptimizer v1.2
    e40f71b809cdf3361b9a4def85fd44534e8733ce29d4b943c145b76859e4c2b4)

# A function, so that these settings reach the dependency and nothing else.
function(orrery_add_dependency_folder package source binary)
    set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)  # `option` yields to a variable.
    set(CMAKE_POLICY_DEFAULT_CMP0126 NEW)  # So does `set(CACHE)`.
    set(CMAKE_POSITION_INDEPENDENT_CODE ON)
    set(CMAKE_UNITY_BUILD OFF)
    if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
        set(CMAKE_BUILD_TYPE RelWithDebInfo)  # Or oneTBB would set it for the whole build.
    endif()
    # A program must have only one oneTBB. The others go inside Orrery's libraries.
    if(NOT BUILD_SHARED_LIBS OR NOT package STREQUAL "TBB")
        set(BUILD_SHARED_LIBS OFF)
    endif()
    foreach(option BUILD_TESTING GLM_BUILD_LIBRARY GLM_BUILD_TESTS HWY_ENABLE_CONTRIB
            HWY_ENABLE_EXAMPLES HWY_ENABLE_TESTS SIMDJSON_ENABLE_THREADS SIMDJSON_SINGLEHEADER
            TBB_ENABLE_IPO TBB_FILE_TRIM TBB_STRICT TBB_TEST TBBMALLOC_BUILD)
        set(${option} OFF)
    endforeach()
    set(TBB_DISABLE_HWLOC_AUTOMATIC_SEARCH ON)

    # An installed Orrery has its downloaded dependencies beside it.
    set(GLM_BUILD_INSTALL ${ORRERY_INSTALL})
    if(NOT ORRERY_INSTALL)
        set(excluded EXCLUDE_FROM_ALL)
    endif()
    add_subdirectory(${source} ${binary} ${excluded})
endfunction()

function(orrery_download package)
    list(POP_FRONT orrery_${package}_release repository tag hash)
    string(TOLOWER ${package} name)
    message(STATUS "Orrery: ${package} was not found, so it is built from source")
    # With no such subfolder, the sources are fetched but not added.
    FetchContent_Declare(${name} URL https://github.com/${repository}/archive/refs/tags/${tag}.tar.gz
                         URL_HASH SHA256=${hash} SOURCE_SUBDIR none)
    FetchContent_MakeAvailable(${name})
    # The parent project may have declared the same name first, in the usual way.
    if(NOT TARGET ${name})
        orrery_add_dependency_folder(${package} ${${name}_SOURCE_DIR} ${${name}_BINARY_DIR})
    endif()

    get_target_property(folders ${name} INTERFACE_INCLUDE_DIRECTORIES)
    if(TARGET ${name}-header-only)
        get_target_property(folders ${name}-header-only INTERFACE_INCLUDE_DIRECTORIES)
    endif()
    set_property(TARGET ${name} APPEND PROPERTY INTERFACE_SYSTEM_INCLUDE_DIRECTORIES "${folders}")

    if(package STREQUAL "hwy" AND EMSCRIPTEN)
        # Emscripten refuses this after a parent's -fwasm-exceptions.
        get_target_property(options hwy COMPILE_OPTIONS)
        list(REMOVE_ITEM options -fno-exceptions)
        set_target_properties(hwy PROPERTIES COMPILE_OPTIONS "${options}")
    elseif(package STREQUAL "TBB")
        if(NOT MSVC)
            target_compile_options(tbb PRIVATE -fexceptions -frtti)  # Whatever the parent's flags.
        endif()
        if(MINGW)
            target_compile_options(tbb PRIVATE -fno-stack-clash-protection)  # GCC bug 90458.
            # oneTBB compiles with this flag, whose runtime is a library of its own before MinGW-w64 11.
            target_link_options(tbb PUBLIC -fstack-protector-strong)
        endif()
        # Its DLL goes where the programs do. It has set a folder of its own for each configuration.
        foreach(config IN LISTS CMAKE_CONFIGURATION_TYPES CMAKE_BUILD_TYPE)
            string(TOUPPER ${config} name)
            set(folder ${CMAKE_RUNTIME_OUTPUT_DIRECTORY_${name}})
            if(NOT folder AND CMAKE_RUNTIME_OUTPUT_DIRECTORY AND CMAKE_CONFIGURATION_TYPES)
                set(folder ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${config})
            elseif(NOT folder)
                set(folder ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
            endif()
            if(folder)
                set_target_properties(tbb PROPERTIES RUNTIME_OUTPUT_DIRECTORY_${name} ${folder}
                                      RUNTIME_OUTPUT_DIRECTORY ${folder})
            endif()
        endforeach()
    endif()
endfunction()
