find_package(Threads REQUIRED)
find_path(WHORL_HTTPD_INCLUDE_DIR microhttpd.h REQUIRED)
find_library(WHORL_HTTPD_LIBRARY microhttpd REQUIRED)

whorl_room(live frames.cpp gate.cpp http.cpp mailbox.cpp page.cpp plots.cpp server.cpp view.cpp)
target_include_directories(whorl_live SYSTEM PRIVATE ${WHORL_HTTPD_INCLUDE_DIR})
target_link_libraries(whorl_live PUBLIC whorl_core
    PRIVATE whorl_view ${WHORL_HTTPD_LIBRARY} Threads::Threads)

foreach(file index.html style.css main.js stage.js grid.js spheres.js links.js colours.js plots.js
             numbers.js)
    string(MAKE_C_IDENTIFIER page_${file} name)
    whorl_embed(whorl_live ${name} ${CMAKE_CURRENT_SOURCE_DIR}/page/${file})
endforeach()
