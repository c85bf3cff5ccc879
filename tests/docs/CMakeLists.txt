find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME manual COMMAND ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/check_manual.py)
