whorl_room(stencil ghosts.cpp inquest.cpp shape.cpp stage.cpp stepper.cpp tuning.cpp)
target_link_libraries(whorl_stencil PUBLIC whorl_device whorl_grid whorl_io whorl_tune)

whorl_add_kernels_in_both_precisions(TARGET whorl_stencil NAME stencil_ghosts
    SOURCE stencil/kernels/ghosts.h KERNELS fill_walls fill_periodic)
