whorl_room(neighbors cell_list.cpp pair_lists.cpp sphere_grid.cpp)
target_link_libraries(whorl_neighbors PUBLIC whorl_device)
whorl_add_kernels(TARGET whorl_neighbors NAME cell_sort SOURCE neighbors/kernels/sort.h NO_VECTORS
                  KERNELS clear_buckets count_buckets fill_buckets)
whorl_add_kernels(TARGET whorl_neighbors NAME sphere_lists SOURCE neighbors/kernels/spheres.h
    KERNELS clear_cells count_cells place_spheres count_partners measure_slices list_partners
            count_crowded list_crowded)
