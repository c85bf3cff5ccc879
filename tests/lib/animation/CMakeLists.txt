orrery_add_test(animation
    SOURCES asset_test.cpp blend_test.cpp crowd_test.cpp keyframe_test.cpp palette_test.cpp
            reference.cpp rig_test.cpp
    LIBRARIES orrery::animation orrery_shapes)
