whorl_room(components search.cpp)
target_link_libraries(whorl_components PUBLIC whorl_device whorl_io)

# Graphs

# Masks

# Points
