# A pkg-config file for each library: orrery.pc, orrery-animation.pc and so on.
set(pkg_config_folder ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)

# REQUIRES names other packages. What follows STATIC_ is needed only by a static library.
function(orrery_install_pkg_config target description)
    cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "REQUIRES;STATIC_REQUIRES;STATIC_LIBS")
    set(flags -DORRERY_SHARED)
    if(NOT BUILD_SHARED_LIBS)
        list(APPEND arg_REQUIRES ${arg_STATIC_REQUIRES})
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
Libs: -L\${pcfiledir}/.. -l$<TARGET_FILE_BASE_NAME:${target}>${libraries}
")
    install(FILES ${file} DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

# glm and meshoptimizer have no such files of their own.
set(core_packages libhwy)
if(ORRERY_USE_TBB)
    list(APPEND core_packages tbb)
endif()
# A C compiler does not link the C++ library by itself. It must follow all of Orrery's.
set(runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(FILTER runtime INCLUDE REGEX "^(stdc\\+\\+|c\\+\\+|m)$")
orrery_install_pkg_config(orrery "${PROJECT_DESCRIPTION}" STATIC_REQUIRES ${core_packages}
                          STATIC_LIBS ${runtime})
orrery_install_pkg_config(orrery_animation "Orrery's clips, rigs and skins" REQUIRES orrery)

set(topmost orrery-animation)
if(ORRERY_BUILD_GLTF)
    set(topmost orrery-gltf)
    set(codecs meshoptimizer)
    if(ORRERY_USE_DRACO)
        list(APPEND codecs draco)
    endif()
    orrery_install_pkg_config(orrery_gltf "Orrery's glTF reader" REQUIRES orrery-animation
                              STATIC_LIBS simdjson ${codecs})
endif()

if(TARGET orrery_c)
    orrery_install_pkg_config(orrery_c "Orrery's C API" STATIC_REQUIRES ${topmost})
endif()
