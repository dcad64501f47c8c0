whorl_room(mhd
    conf.cpp conf_grid.cpp conf_settings.cpp conf_text.cpp
    forcing.cpp initial.cpp mesh_folder.cpp noise.cpp
    model.cpp diagnostics.cpp shock.cpp wave_table.cpp solver.cpp
    breakdown.cpp dumps.cpp identity.cpp series.cpp simulation.cpp tuning.cpp vocabulary.cpp)
target_link_libraries(whorl_mhd PUBLIC whorl_io whorl_stencil)

whorl_add_kernels_in_both_precisions(TARGET whorl_mhd NAME mhd_stage SOURCE mhd/kernels/stage.h
    KERNELS advance_stage)
whorl_add_kernels_in_both_precisions(TARGET whorl_mhd NAME mhd_plain SOURCE mhd/kernels/plain.h
    KERNELS close_mhd_step find_magnetic_field sample_magnetic_field tally_bricks)
whorl_add_kernels_in_both_precisions(TARGET whorl_mhd NAME mhd_shock SOURCE mhd/kernels/shock.h
    KERNELS find_compression widen_compression smooth_compression)
