# The folder `site`, for any static server. Threads need an isolated page, which not every server
# gives, so the same objects are linked once with them and once without.
set(site ${PROJECT_BINARY_DIR}/site)
set(font /usr/share/fonts/truetype/dejavu/DejaVuSans.ttf)

foreach(program orrery-demo orrery-demo-threads)
    orrery_add_program(${program} main.cpp)
    target_link_libraries(${program} PRIVATE orrery_demo)
    set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${site})
    target_compile_options(${program} PRIVATE -Wno-dollar-in-identifier-extension
                           -Wno-gnu-zero-variadic-macro-arguments -Wno-variadic-macro-arguments-omitted)
    # A higher level runs Binaryen, and conda-forge has one that is too old for its Emscripten.
    target_link_options(${program} PRIVATE -O1 -sEXPORT_ES6 -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=1MB
                        -sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2 -sEXPORTED_RUNTIME_METHODS=FS,ccall
                        --embed-file=${font}@${font})
endforeach()
target_link_options(orrery-demo PRIVATE -sENVIRONMENT=web)
target_link_options(orrery-demo-threads PRIVATE -pthread -sENVIRONMENT=web,worker -Wno-pthreads-mem-growth
                    -sPTHREAD_POOL_SIZE=Module.workers -sDEFAULT_PTHREAD_STACK_SIZE=1MB)

configure_file(index.html ${site}/index.html COPYONLY)
configure_file(page.js ${site}/page.js COPYONLY)
configure_file(/usr/share/doc/fonts-dejavu-core/copyright ${site}/font-licence.txt COPYONLY)
