find_package(glm REQUIRED)
find_package(hwy REQUIRED)

add_library(orrery INTERFACE)
add_library(orrery::orrery ALIAS orrery)
target_include_directories(orrery INTERFACE include)
target_compile_features(orrery INTERFACE cxx_std_20)
target_link_libraries(orrery INTERFACE glm::glm)
