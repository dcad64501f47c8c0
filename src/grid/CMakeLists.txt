whorl_room(grid decomposition.cpp differences.cpp exchange.cpp shared_outbox.cpp halo.cpp planes.cpp
    sampler.cpp tiling.cpp volume.cpp)
target_link_libraries(whorl_grid PUBLIC whorl_device)
whorl_add_kernels(TARGET whorl_grid NAME grid_sample SOURCE grid/kernels/sample.h NO_VECTORS
                  KERNELS sample_field)
whorl_add_kernels(TARGET whorl_grid NAME grid_halo SOURCE grid/kernels/halo.h
                  KERNELS move_halo)
