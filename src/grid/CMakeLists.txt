whorl_room(grid planes.cpp sampler.cpp tiling.cpp volume.cpp)
target_link_libraries(whorl_grid PUBLIC whorl_device)
whorl_add_kernels(TARGET whorl_grid NAME grid_sample SOURCE grid/kernels/sample.h NO_VECTORS
                  KERNELS sample_field)
