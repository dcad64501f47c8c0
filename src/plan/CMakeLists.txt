whorl_room(plan forecast.cpp machine.cpp plan.cpp report.cpp block.cpp)
target_link_libraries(whorl_plan PUBLIC whorl_run PRIVATE whorl_network whorl_view)
