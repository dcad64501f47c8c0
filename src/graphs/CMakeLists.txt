whorl_room(graphs
    adjacency.cpp binary.cpp detect.cpp doubts.cpp entries.cpp fields.cpp formats.cpp id_table.cpp
    input.cpp layout.cpp metis.cpp numbers.cpp pieces.cpp reader.cpp sampled_rows.cpp separator.cpp
    slots.cpp table.cpp vertices.cpp)
target_link_libraries(whorl_graphs PUBLIC whorl_io PRIVATE whorl_device)
