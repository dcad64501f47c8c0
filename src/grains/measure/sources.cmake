target_sources(whorl_grains PRIVATE
    engine/editing.cpp
    measure/averager.cpp measure/averages.cpp measure/chunks.cpp measure/compute.cpp
    measure/compute_commands.cpp measure/dynamic_group.cpp measure/inputs.cpp
    measure/meter_commands.cpp measure/meter_file.cpp measure/meters.cpp measure/outlets.cpp
    measure/printer.cpp measure/reduction.cpp measure/reference.cpp measure/sources.cpp
    measure/touching.cpp)

whorl_add_kernels(TARGET whorl_grains NAME grains_editing SOURCE grains/kernels/editing.h NO_VECTORS
    KERNELS find_grains set_groups)
