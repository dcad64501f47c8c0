find_package(CLI11 REQUIRED)

whorl_room(cli arguments.cpp duration.cpp peers.cpp)
target_link_libraries(whorl_cli PUBLIC whorl_plan whorl_run PRIVATE CLI11::CLI11)

add_executable(whorl browser.cpp console.cpp launcher.cpp main.cpp signals.cpp)
target_link_libraries(whorl PRIVATE whorl_cli ${CMAKE_DL_LIBS})
