whorl_room(neighbors cell_list.cpp)
target_link_libraries(whorl_neighbors PUBLIC whorl_device)
whorl_add_kernels(TARGET whorl_neighbors NAME cell_sort SOURCE neighbors/kernels/sort.h NO_VECTORS
                  KERNELS clear_buckets count_buckets fill_buckets)
