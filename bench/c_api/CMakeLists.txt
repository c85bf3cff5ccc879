# The target measure-c-api compares a batch from Python's ctypes with the same batch from C++.
add_executable(orrery-batch-in-cpp EXCLUDE_FROM_ALL batch.cpp)
orrery_configure(orrery-batch-in-cpp)
target_link_libraries(orrery-batch-in-cpp PRIVATE orrery::orrery)

if(BUILD_SHARED_LIBS)
    find_package(Python3 COMPONENTS Interpreter)
    if(Python3_FOUND)
        add_custom_target(measure-c-api USES_TERMINAL
            COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/compare_batches.py
                    $<TARGET_FILE:orrery_c> $<TARGET_FILE:orrery-batch-in-cpp>)
    endif()
endif()
