# For `cmake -C`: a machine with no library installed and no network. The sources that check_all.sh
# unpacks stand in for Orrery's downloads.
cmake_path(SET sources NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../build/sources)
set(packages glm hwy TBB simdjson meshoptimizer)
set(folders glm highway onetbb simdjson meshoptimizer)
foreach(package folder IN ZIP_LISTS packages folders)
    string(TOUPPER ${package} name)
    set(CMAKE_DISABLE_FIND_PACKAGE_${package} ON CACHE BOOL "")
    set(FETCHCONTENT_SOURCE_DIR_${name} ${sources}/${folder} CACHE PATH "")
endforeach()
set(CMAKE_DISABLE_FIND_PACKAGE_draco ON CACHE BOOL "")
set(FETCHCONTENT_FULLY_DISCONNECTED ON CACHE BOOL "")
