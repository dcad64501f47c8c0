whorl_room(balls engine.cpp initial.cpp scatter.cpp series.cpp setup.cpp simulation.cpp substeps.cpp)
target_link_libraries(whorl_balls PUBLIC whorl_neighbors PRIVATE whorl_graphs whorl_io)

whorl_add_kernels_in_both_precisions(TARGET whorl_balls NAME balls_substep NO_VECTORS
    SOURCE balls/kernels/substep.h
    KERNELS survey_balls reorder_balls list_pairs lay_claims collide_pairs fly_balls)
whorl_add_kernels_in_both_precisions(TARGET whorl_balls NAME balls_frames NO_VECTORS
    SOURCE balls/kernels/frames.h KERNELS replay_frame)
whorl_add_kernels_in_both_precisions(TARGET whorl_balls NAME balls_observe NO_VECTORS
    SOURCE balls/kernels/observe.h KERNELS tally_balls close_tally pick_balls)
