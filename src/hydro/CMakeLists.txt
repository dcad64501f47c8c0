whorl_room(hydro
    deck.cpp deck_keys.cpp deck_setting.cpp deck_states.cpp deck_words.cpp
    clock_words.cpp fortran.cpp report.cpp report_echo.cpp vtk.cpp
    workspace.cpp classic_step.cpp fused_step.cpp fused_tiles.cpp solver.cpp
    identity.cpp simulation.cpp tuning.cpp)
target_link_libraries(whorl_hydro PUBLIC whorl_device whorl_grid whorl_tune PRIVATE whorl_io)

whorl_add_kernels(TARGET whorl_hydro NAME hydro_common SOURCE hydro/kernels/common.h
    KERNELS paint_region pressure viscosity update_halo calc_dt close_step find_bound
            close_with_bound sum_tiles sum_parts)
whorl_add_kernels(TARGET whorl_hydro NAME hydro_classic SOURCE hydro/kernels/classic.h
    KERNELS pdv_predict acceleration volume_fluxes pdv_correct
            first_cell_flux first_cell_update first_node_flux first_node_update
            second_cell_flux second_cell_update second_node_flux second_node_update)
whorl_add_kernels(TARGET whorl_hydro NAME hydro_march SOURCE hydro/kernels/march.h
    KERNELS march_xy march_yx)
whorl_add_kernels(TARGET whorl_hydro NAME hydro_frame SOURCE hydro/kernels/frame.h
    KERNELS frame_xy frame_yx)
