# The libraries' dependencies. Each comes from the parent project's targets, else from an installed
# package, else from a pinned release; see downloads.cmake.
include(${CMAKE_CURRENT_LIST_DIR}/downloads.cmake)

# By package: the target that Orrery links, and the oldest version that it accepts.
set(orrery_glm           glm::glm                     0.9.9)
set(orrery_hwy           hwy::hwy                     1.0.3)
set(orrery_TBB           TBB::tbb                     2021.5)
set(orrery_simdjson      simdjson::simdjson           3.0.1)
set(orrery_meshoptimizer meshoptimizer::meshoptimizer 0.18)
if(EMSCRIPTEN)
    set(orrery_hwy hwy::hwy 1.2)  # For vectors of doubles.
endif()

# What orrery::gltf links, beyond the core.
set(ORRERY_GLTF_DEPENDENCIES simdjson meshoptimizer)

# Some projects give their target its namespace only when they are installed. The name that is made
# here is seen by Orrery alone, so the parent may still make its own.
function(orrery_adopt_target package)
    list(GET orrery_${package} 0 target)
    string(REGEX REPLACE "^.*::" "" bare_name ${target})
    if(TARGET ${bare_name} AND NOT TARGET ${target})
        add_library(${target} INTERFACE IMPORTED)
        target_link_libraries(${target} INTERFACE ${bare_name})
    endif()
endfunction()

# Imports the first installed version that is new enough. `find_package` cannot be asked for that:
# simdjson and meshoptimizer accept no request but for their own version, and a package that has been
# imported cannot give way to a download. A request that none meets lists them all, and imports none.
function(orrery_find_package package)
    list(GET orrery_${package} 1 oldest)
    find_package(${package} 99999 CONFIG QUIET)
    foreach(config version IN ZIP_LISTS ${package}_CONSIDERED_CONFIGS ${package}_CONSIDERED_VERSIONS)
        # A version that is not a bare number has none, or is for another word size.
        if(version MATCHES "^[0-9.]+$" AND version VERSION_LESS oldest)
            message(STATUS "Orrery: ${config} is version ${version}, and ${oldest} or later is needed")
        elseif(NOT version MATCHES "bit\\)$")
            cmake_path(GET config PARENT_PATH folder)
            set(${package}_DIR ${folder} CACHE PATH "The folder of ${package}'s CMake package" FORCE)
            find_package(${package} CONFIG QUIET)
            return()
        endif()
    endforeach()
endfunction()

# Sets `found` to whether the package's target can be had without a download.
function(orrery_look_for package found)
    list(GET orrery_${package} 0 target)
    orrery_adopt_target(${package})
    if(NOT TARGET ${target})
        orrery_find_package(${package})
        orrery_adopt_target(${package})
    endif()
    set(${found} OFF PARENT_SCOPE)
    if(TARGET ${target})
        set(${found} ON PARENT_SCOPE)
    endif()
endfunction()

# Makes each package's target, or stops. Sets `orrery_has_downloaded` if one had to be downloaded.
function(orrery_require)
    foreach(package IN LISTS ARGN)
        orrery_look_for(${package} found)
        if(found)
            continue()
        endif()
        if(NOT ORRERY_DOWNLOAD_DEPENDENCIES)
            list(GET orrery_${package} 0 target)
            list(GET orrery_${package} 1 oldest)
            message(FATAL_ERROR "Orrery needs ${package} ${oldest} or later. Make the target ${target} "
                    "before adding Orrery, install the package, or turn ORRERY_DOWNLOAD_DEPENDENCIES on.")
        endif()
        orrery_download(${package})
        orrery_adopt_target(${package})
        set(orrery_has_downloaded ON PARENT_SCOPE)
    endforeach()
endfunction()
