orrery_add_test(animation
    SOURCES asset_test.cpp blend_test.cpp crowd_test.cpp keyframe_test.cpp palette_test.cpp
            pose_hash_test.cpp reference.cpp rig_test.cpp
    LIBRARIES orrery::animation orrery_shapes)
if(NOT MSVC)
    # Seeded clips must have the same bits on every platform.
    target_compile_options(orrery-test-animation PRIVATE -ffp-contract=off)
endif()
