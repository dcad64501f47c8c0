whorl_add_kernels(TARGET test_neighbors NAME walk_probe NO_VECTORS
                  SOURCE ${CMAKE_CURRENT_LIST_DIR}/kernels/walk_probe.h KERNELS count_neighbors)
