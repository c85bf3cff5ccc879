find_package(CLI11 REQUIRED)

# All of the program but `main`, so that the tests can run it.
add_library(orrery_pose STATIC command_line.cpp pose.cpp printing.cpp)
orrery_configure(orrery_pose)
target_include_directories(orrery_pose PUBLIC ..)
target_link_libraries(orrery_pose PUBLIC orrery::gltf PRIVATE CLI11::CLI11)
target_compile_definitions(orrery_pose PRIVATE ORRERY_POSE_VERSION="${PROJECT_VERSION}")
if(NOT MSVC)
    # CLI11 is slow to optimise, and runs once.
    set_source_files_properties(command_line.cpp PROPERTIES COMPILE_OPTIONS -O0)
endif()

orrery_add_program(orrery-pose main.cpp)
target_link_libraries(orrery-pose PRIVATE orrery_pose)
