# A pkg-config file for each library: orrery.pc, orrery-animation.pc and so on.
set(pkg_config_folder ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)

# REQUIRES names other packages. What follows STATIC_ is needed only by a static library.
function(orrery_install_pkg_config target description)
    cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "REQUIRES;STATIC_REQUIRES;STATIC_LIBS")
    set(libraries "")
    set(flags -DORRERY_SHARED)
    set(own -l$<TARGET_FILE_BASE_NAME:${target}>)
    if(NOT BUILD_SHARED_LIBS)
        list(APPEND arg_REQUIRES ${arg_STATIC_REQUIRES})
        if(target STREQUAL "orrery_c" AND TARGET orrery_c_shared)
            set(own \${pcfiledir}/../$<TARGET_FILE_NAME:orrery_c>)  # Or the shared one would win.
        endif()
        list(TRANSFORM arg_STATIC_LIBS PREPEND " -l" OUTPUT_VARIABLE libraries)
        set(flags "")
    endif()
    list(JOIN arg_REQUIRES ", " requires)
    list(JOIN libraries "" libraries)
    file(RELATIVE_PATH headers ${pkg_config_folder} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
    string(REPLACE _ - name ${target})
    set(file ${PROJECT_BINARY_DIR}/pkgconfig/$<CONFIG>/${name}.pc)
    file(GENERATE OUTPUT ${file} CONTENT "\
Name: ${name}
Description: ${description}
Version: ${PROJECT_VERSION}
Requires: ${requires}
Cflags: -I\${pcfiledir}/${headers} ${flags}
Libs: -L\${pcfiledir}/.. ${own}${libraries}
")
    install(FILES ${file} DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

# A dependency that is built here goes by the name of its file, which in a debug build is not what
# its own pkg-config file says. Otherwise `package` is that file, or is empty if it has none.
function(orrery_list_dependency name package)
    if(TARGET ${name})
        get_target_property(type ${name} TYPE)
        get_target_property(imported ${name} IMPORTED)
    endif()
    if(type MATCHES "^(STATIC|SHARED)" AND NOT imported)
        set(libraries ${libraries} $<TARGET_FILE_BASE_NAME:${name}> PARENT_SCOPE)
    elseif(package)
        set(packages ${packages} ${package} PARENT_SCOPE)
    else()
        set(libraries ${libraries} ${name} PARENT_SCOPE)
    endif()
endfunction()

set(packages "")
set(libraries "")
orrery_list_dependency(hwy libhwy)
if(ORRERY_USE_TBB)
    orrery_list_dependency(tbb tbb)
    list(APPEND libraries ${CMAKE_DL_LIBS})
endif()
# A C compiler does not link the C++ library by itself. It must follow all of Orrery's.
set(runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(FILTER runtime INCLUDE REGEX "^(stdc\\+\\+|c\\+\\+|m)$")
orrery_install_pkg_config(orrery "${PROJECT_DESCRIPTION}" STATIC_REQUIRES ${packages}
                          STATIC_LIBS ${libraries} ${runtime})
orrery_install_pkg_config(orrery_animation "Orrery's clips, rigs and skins" REQUIRES orrery)

set(topmost orrery-animation)
if(ORRERY_BUILD_GLTF)
    set(topmost orrery-gltf)
    set(libraries "")
    orrery_list_dependency(simdjson "")
    orrery_list_dependency(meshoptimizer "")
    if(ORRERY_USE_DRACO)
        list(APPEND libraries draco)
    endif()
    orrery_install_pkg_config(orrery_gltf "Orrery's glTF reader" REQUIRES orrery-animation
                              STATIC_LIBS ${libraries})
endif()

if(TARGET orrery_c)
    orrery_install_pkg_config(orrery_c "Orrery's C API" STATIC_REQUIRES ${topmost})
endif()
