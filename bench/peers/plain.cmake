# A library of the parts of the peer `plain`, and of the given sources, which are built on them. The
# benchmarks add -march=native to theirs; the demo has to run on other machines, and does not.
function(orrery_add_plain_library target)
    set(peers ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
    add_library(${target} STATIC ${peers}/plain_clip.cpp ${peers}/plain_skeleton.cpp ${ARGN})
    orrery_configure(${target})
    target_include_directories(${target} PUBLIC ${peers}/..)
    target_link_libraries(${target} PRIVATE glm::glm)
    if(MSVC)
        # It does not know the attribute gnu::flatten.
        target_compile_options(${target} PRIVATE /wd5030)
    else()
        target_compile_options(${target} PRIVATE -O3 -ffp-contract=fast -fno-math-errno)
    endif()
endfunction()
