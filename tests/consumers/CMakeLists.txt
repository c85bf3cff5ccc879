# Outside projects that use Orrery as an engine would. check.sh builds and runs them.
foreach(check archive shared fetched)
    add_test(NAME consumer-${check}
             COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check.sh ${check} ${PROJECT_BINARY_DIR})
    set_tests_properties(consumer-${check} PROPERTIES LABELS consumer COST 1000 ENVIRONMENT
                         "CXX=${CMAKE_CXX_COMPILER};CMAKE_GENERATOR=${CMAKE_GENERATOR}")
endforeach()

add_test(NAME consumer-configure COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/configure.sh
                                         ${CMAKE_CURRENT_BINARY_DIR}/configure)
set_tests_properties(consumer-configure PROPERTIES LABELS consumer ENVIRONMENT
                     "CXX=${CMAKE_CXX_COMPILER};CMAKE_GENERATOR=${CMAKE_GENERATOR}")

# Never built here: it gives editors and clang-tidy the program's flags.
add_library(orrery_consumer_program OBJECT EXCLUDE_FROM_ALL program.cpp)
orrery_configure(orrery_consumer_program)
target_link_libraries(orrery_consumer_program PRIVATE orrery::gltf)
target_compile_definitions(orrery_consumer_program PRIVATE WITH_GLTF)
