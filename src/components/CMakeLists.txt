whorl_room(components search.cpp)
target_link_libraries(whorl_components PUBLIC whorl_device whorl_graphs whorl_io)

# Graphs
find_package(OpenMP REQUIRED COMPONENTS CXX)
target_link_libraries(whorl_components PRIVATE OpenMP::OpenMP_CXX)
target_sources(whorl_components PRIVATE
    algorithm.cpp graph_layouts.cpp forest.cpp sieve.cpp graph_labeller.cpp incremental.cpp
    host_linker.cpp device_linker.cpp graph_file.cpp)
set_source_files_properties(host_linker.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
whorl_add_kernels(TARGET whorl_components NAME graph_passes SOURCE components/kernels/graph.h NO_VECTORS
    KERNELS plant_vertices flatten_vertices elect_giant name_stand_ins begin_search end_search
            join_edges span_edges clear_pieces sample_arcs join_arcs join_pieces)
whorl_add_kernels(TARGET whorl_components NAME graph_sieve SOURCE components/kernels/sieve.h NO_VECTORS
    KERNELS gather_members summarise_members sift_edges link_members)
whorl_add_kernels(TARGET whorl_components NAME graph_batches SOURCE components/kernels/batches.h NO_VECTORS
    KERNELS run_batches)

# Masks
target_sources(whorl_components PRIVATE
    mask_array.cpp mask_flood.cpp mask_labeller.cpp mask_regions.cpp mask_rule.cpp)
whorl_add_kernels(TARGET whorl_components NAME components_mask SOURCE components/kernels/mask.h
    KERNELS pack_1 pack_2 pack_4 pack_8 link_first_by_faces link_first_by_all shorten_paths
            link_rest_by_faces link_rest_by_all link_across mark_roots number_runs paint_labels
            add_numbered_sizes add_own_sizes add_sizes)

# Points
target_sources(whorl_components PRIVATE friends.cpp point_array.cpp point_search.cpp)
target_link_libraries(whorl_components PUBLIC whorl_neighbors)
whorl_add_kernels(TARGET whorl_components NAME point_friends SOURCE components/kernels/friends.h
                  NO_VECTORS KERNELS clear_bunches choose_heads list_members link_friends
                  find_first_rows label_rows)
