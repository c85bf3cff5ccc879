orrery_add_test(pose SHARED SOURCES pose_test.cpp
                LIBRARIES orrery_pose orrery_gltf_fixtures simdjson::simdjson)
target_compile_definitions(orrery-test-pose PRIVATE ORRERY_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

add_test(NAME pose-program COMMAND orrery-pose ${PROJECT_SOURCE_DIR}/demo/pose/tank.gltf)
set_tests_properties(pose-program PROPERTIES PASS_REGULAR_EXPRESSION "muzzle +\\(10, 1, -3\\)")

# On Windows, `main` gets these letters only if the program asks for UTF-8.
set(foreign_folder "${CMAKE_CURRENT_BINARY_DIR}/Größe 戦車")
set(foreign_name ${foreign_folder}/танк.gltf)
configure_file(${PROJECT_SOURCE_DIR}/demo/pose/tank.gltf ${foreign_name} COPYONLY)
add_test(NAME pose-foreign-name COMMAND orrery-pose ${foreign_name} --allow-folder ${foreign_folder})
set_tests_properties(pose-foreign-name PROPERTIES PASS_REGULAR_EXPRESSION "muzzle +\\(10, 1, -3\\)")
