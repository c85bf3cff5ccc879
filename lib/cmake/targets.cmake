# The language and the warnings of every target of the project. None of it reaches a consumer.
function(orrery_configure target)
    target_compile_features(${target} PUBLIC cxx_std_20)
    set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF CXX_SCAN_FOR_MODULES OFF)
    if(MSVC)
        target_compile_options(${target} PRIVATE /W4 $<$<BOOL:${ORRERY_WARNINGS_AS_ERRORS}>:/WX>)
    else()
        target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wconversion
                               -Wno-sign-conversion $<$<BOOL:${ORRERY_WARNINGS_AS_ERRORS}>:-Werror>)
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
    if(BUILD_SHARED_LIBS)
        target_compile_definitions(${target} PUBLIC ORRERY_SHARED)
        if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
            set(exports ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map)
            target_link_options(${target} PRIVATE "LINKER:--version-script=${exports}")
            set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${exports})
        endif()
    endif()
    # Whatever flags a parent project sets: no fused or reordered arithmetic, for the same bits
    # everywhere; and exceptions, since the standard library and oneTBB throw when memory runs out.
    if(MSVC)
        target_compile_options(${target} PRIVATE /fp:precise /EHsc
                               $<$<CXX_COMPILER_ID:Clang>:/clang:-ffp-contract=off>)
    else()
        target_compile_options(${target} PRIVATE -fno-fast-math -ffp-contract=off -fno-math-errno
                               -fexceptions)
    endif()
endfunction()
