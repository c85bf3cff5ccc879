# Makes the targets orrery_imgui and orrery_stb, or appends what it cannot find to the list `missing`.
set(ORRERY_IMGUI_DIR "" CACHE PATH "Dear ImGui's sources, to build in place of an installed one")
find_path(ORRERY_STB_DIR stb_image_write.h PATH_SUFFIXES stb DOC "The folder of stb's headers")
find_package(SDL2 CONFIG QUIET)
if(NOT TARGET SDL2::SDL2)
    list(APPEND missing SDL2)
endif()
if(NOT ORRERY_STB_DIR)
    list(APPEND missing "stb (or ORRERY_STB_DIR)")
endif()

if(ORRERY_IMGUI_DIR)
    if(NOT EXISTS ${ORRERY_IMGUI_DIR}/imgui.cpp)
        message(FATAL_ERROR "ORRERY_IMGUI_DIR is ${ORRERY_IMGUI_DIR}, which has no imgui.cpp")
    endif()
else()
    # Debian's has the back ends built in.
    find_package(PkgConfig QUIET)
    pkg_check_modules(packaged_imgui QUIET IMPORTED_TARGET imgui stb)
    find_path(ORRERY_IMGUI_BACKENDS imgui_impl_opengl3.h
              HINTS ${packaged_imgui_INCLUDE_DIRS} PATH_SUFFIXES backends)
    if(NOT packaged_imgui_FOUND OR NOT ORRERY_IMGUI_BACKENDS)
        list(APPEND missing "Dear ImGui (or ORRERY_IMGUI_DIR)")
    endif()
endif()
if(missing)
    return()
endif()

if(ORRERY_IMGUI_DIR)
    # The SDL back end was renamed after 1.86.
    file(GLOB sources ${ORRERY_IMGUI_DIR}/imgui*.cpp ${ORRERY_IMGUI_DIR}/backends/imgui_impl_sdl.cpp
         ${ORRERY_IMGUI_DIR}/backends/imgui_impl_sdl2.cpp
         ${ORRERY_IMGUI_DIR}/backends/imgui_impl_opengl3.cpp)
    add_library(orrery_imgui STATIC ${sources})
    target_include_directories(orrery_imgui SYSTEM
                               PUBLIC ${ORRERY_IMGUI_DIR} ${ORRERY_IMGUI_DIR}/backends)
    target_compile_features(orrery_imgui PRIVATE cxx_std_11)
    target_link_libraries(orrery_imgui PUBLIC SDL2::SDL2 ${CMAKE_DL_LIBS})
    target_compile_definitions(orrery_imgui PUBLIC $<$<PLATFORM_ID:Emscripten>:IMGUI_IMPL_OPENGL_ES3>)
    set_target_properties(orrery_imgui PROPERTIES UNITY_BUILD OFF)
else()
    add_library(orrery_imgui INTERFACE)
    target_include_directories(orrery_imgui SYSTEM INTERFACE ${ORRERY_IMGUI_BACKENDS})
    target_link_libraries(orrery_imgui INTERFACE PkgConfig::packaged_imgui SDL2::SDL2 ${CMAKE_DL_LIBS})
endif()

# stb's headers hold its code too.
file(CONFIGURE OUTPUT stb.cpp CONTENT [[
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_PERLIN_IMPLEMENTATION
#include <stb_image.h>
#include <stb_image_write.h>
#include <stb_perlin.h>
]])
add_library(orrery_stb STATIC ${CMAKE_CURRENT_BINARY_DIR}/stb.cpp)
target_include_directories(orrery_stb SYSTEM PUBLIC ${ORRERY_STB_DIR})
