find_package(CLI11 REQUIRED)

add_executable(whorl arguments.cpp browser.cpp console.cpp duration.cpp launcher.cpp main.cpp
    peers.cpp signals.cpp)
target_link_libraries(whorl PRIVATE whorl_run CLI11::CLI11 ${CMAKE_DL_LIBS})
