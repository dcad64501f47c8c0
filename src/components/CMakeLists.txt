whorl_room(components search.cpp)
target_link_libraries(whorl_components PUBLIC whorl_device whorl_io)

# Graphs

# Masks

# Points
target_sources(whorl_components PRIVATE friends.cpp point_array.cpp point_search.cpp)
target_link_libraries(whorl_components PUBLIC whorl_neighbors)
whorl_add_kernels(TARGET whorl_components NAME point_friends SOURCE components/kernels/friends.h
                  NO_VECTORS KERNELS clear_bunches choose_heads list_members link_friends
                  find_first_rows label_rows)
