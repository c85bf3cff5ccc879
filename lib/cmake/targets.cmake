# The language and the warnings of every target of the project. None of it reaches a consumer.
function(orrery_configure target)
    target_compile_features(${target} PUBLIC cxx_std_20)
    set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF CXX_SCAN_FOR_MODULES OFF)
    if(MSVC)
        # 4251: an exported class has a member from the standard library. 4324: `alignas` pads.
        target_compile_options(${target} PRIVATE /utf-8 /bigobj /W4 /wd4251 /wd4324
                               $<$<BOOL:${ORRERY_WARNINGS_AS_ERRORS}>:/WX>)
        target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS)
    else()
        target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wconversion
                               -Wno-sign-conversion $<$<BOOL:${ORRERY_WARNINGS_AS_ERRORS}>:-Werror>)
    endif()
    if(WIN32)
        target_compile_definitions(${target} PRIVATE NOMINMAX)
    endif()
    if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
        # GCC spills AVX registers with aligned stores to a stack that it cannot align (bug 54412).
        target_compile_options(${target} PRIVATE -Wa,-muse-unaligned-vector-move)
    endif()
endfunction()

# A program that takes file names as arguments.
function(orrery_add_program target)
    add_executable(${target} ${ARGN})
    orrery_configure(${target})
    if(MSVC)
        target_sources(${target} PRIVATE ${PROJECT_SOURCE_DIR}/demo/windows/utf8.manifest)
    elseif(MINGW)
        target_sources(${target} PRIVATE ${PROJECT_SOURCE_DIR}/demo/windows/utf8.rc)
    endif()
endfunction()

# A library that users link as orrery::<name>.
function(orrery_add_library target name)
    add_library(${target} ${ARGN})
    add_library(orrery::${name} ALIAS ${target})
    orrery_configure(${target})
    target_include_directories(${target}
        PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/lib/include>
               $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
        PRIVATE ${PROJECT_SOURCE_DIR}/lib/src)
    set_target_properties(${target} PROPERTIES
        EXPORT_NAME ${name}
        VERSION ${PROJECT_VERSION}
        SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
        POSITION_INDEPENDENT_CODE ON
        CXX_VISIBILITY_PRESET hidden
        VISIBILITY_INLINES_HIDDEN ON)
    if(NOT DEFINED CMAKE_DEBUG_POSTFIX)
        set_target_properties(${target} PROPERTIES DEBUG_POSTFIX d)
    endif()
    if(BUILD_SHARED_LIBS)
        target_compile_definitions(${target} PUBLIC ORRERY_SHARED)
    endif()
    get_target_property(type ${target} TYPE)
    if(type STREQUAL "SHARED_LIBRARY" AND CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
        set(exports ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map)
        target_link_options(${target} PRIVATE "LINKER:--version-script=${exports}")
        set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${exports})
    endif()
    orrery_override_flags(${target})
endfunction()
