# The options for the parts of the project that have dependencies of their own. Each is ON, OFF or
# AUTO, which builds the part if nothing that it needs is missing.
function(orrery_part_option option default description)
    set(${option} ${default} CACHE STRING "${description}: ON, OFF or AUTO")
    set_property(CACHE ${option} PROPERTY STRINGS ON OFF AUTO)
endfunction()

# Sets `result` to those of the packages that are not installed.
function(orrery_list_missing result)
    set(absent "")
    foreach(package IN LISTS ARGN)
        find_package(${package} QUIET)
        if(NOT ${package}_FOUND)
            list(APPEND absent ${package})
        endif()
    endforeach()
    set(${result} "${absent}" PARENT_SCOPE)
endfunction()

# Settles a part's option, given what the part lacks. The cache keeps AUTO, so that the part is built
# once that has been installed.
function(orrery_settle option part)
    list(JOIN ARGN ", " missing)
    if(NOT missing)
        return()
    elseif(NOT ${option} STREQUAL "AUTO")
        message(FATAL_ERROR "${option} is on, but ${part} cannot be built without ${missing}")
    endif()
    message(STATUS "Orrery: leaving out ${part}, for lack of ${missing}")
    set(${option} OFF PARENT_SCOPE)
endfunction()
