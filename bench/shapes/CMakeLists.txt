# The trees that the benchmarks and the tests share, included as "shapes/shapes.hpp".
add_library(orrery_shapes STATIC random.cpp shapes.cpp)
orrery_configure(orrery_shapes)
target_include_directories(orrery_shapes PUBLIC ..)
target_link_libraries(orrery_shapes PUBLIC orrery::orrery)
if(NOT MSVC)
    # A seed gives the same bits on every platform.
    target_compile_options(orrery_shapes PRIVATE -ffp-contract=off)
endif()
