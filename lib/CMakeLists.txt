find_package(glm REQUIRED)
find_package(hwy REQUIRED)

add_library(orrery INTERFACE)
add_library(orrery::orrery ALIAS orrery)
target_include_directories(orrery INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_features(orrery INTERFACE cxx_std_20)
target_link_libraries(orrery INTERFACE glm::glm)

add_subdirectory(src/animation)
