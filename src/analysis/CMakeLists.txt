find_path(KISSFFT_INCLUDE_DIR kissfft/kissfft.hh REQUIRED)

whorl_room(analysis
    request.cpp lens.cpp sheet.cpp strands.cpp
    joiner.cpp tracker.cpp finder.cpp cell_finder.cpp particle_finder.cpp survey.cpp
    bins.cpp fourier.cpp cell_gauges.cpp particle_gauges.cpp history.cpp
    observed.cpp)
target_link_libraries(whorl_analysis PUBLIC whorl_components whorl_expr whorl_stencil whorl_view)
target_include_directories(whorl_analysis SYSTEM PRIVATE ${KISSFFT_INCLUDE_DIR})

whorl_add_kernels(TARGET whorl_analysis NAME analysis_cells SOURCE analysis/kernels/cells.h NO_VECTORS
    KERNELS clear_words measure_pieces count_overlaps pick_plane paint_identities add_to_bins)
whorl_add_kernels(TARGET whorl_analysis NAME analysis_pairs SOURCE analysis/kernels/pairs.h NO_VECTORS
    KERNELS list_pairs)
