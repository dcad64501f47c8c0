target_sources(whorl_grains PRIVATE measure/meter_commands.cpp)
