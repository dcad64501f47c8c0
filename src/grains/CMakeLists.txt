whorl_room(grains
    engine/contacts.cpp engine/engine.cpp engine/margin.cpp engine/stepper.cpp engine/store.cpp
    engine/borders.cpp engine/by_id.cpp engine/cuts.cpp engine/keeping.cpp engine/sprites.cpp
    engine/mesh_grid.cpp engine/rules.cpp engine/scenery.cpp engine/totals.cpp
    model/attributes.cpp model/bed.cpp model/box.cpp model/collision.cpp model/fix.cpp
    model/lattice.cpp model/pour.cpp model/random.cpp model/region.cpp model/velocities.cpp
    model/law.cpp model/motion.cpp model/pairs.cpp model/surface.cpp
    output/column.cpp
    output/data_file.cpp output/dump.cpp output/files.cpp output/number_format.cpp output/saved.cpp
    output/thermo.cpp
    script/arguments.cpp script/cursor.cpp script/formula.cpp script/keywords.cpp script/lines.cpp
    script/quantities.cpp script/session.cpp script/variables.cpp script/world.cpp
    commands/box.cpp commands/command.cpp commands/flow.cpp commands/forces.cpp commands/groups.cpp
    commands/output.cpp commands/particles.cpp commands/pour.cpp commands/state.cpp
    commands/laws.cpp commands/meshes.cpp commands/pairs.cpp commands/regions.cpp
    commands/restart.cpp commands/walls.cpp
    identity.cpp interpreter.cpp run.cpp script.cpp setup.cpp simulation.cpp tuning.cpp
    wall_setup.cpp engine/editing.cpp
    measure/averager.cpp measure/averages.cpp measure/chunks.cpp measure/compute.cpp
    measure/compute_commands.cpp measure/dynamic_group.cpp measure/inputs.cpp
    measure/meter_commands.cpp measure/meter_file.cpp measure/meters.cpp measure/outlets.cpp
    measure/printer.cpp measure/reduction.cpp measure/reference.cpp measure/sources.cpp
    measure/touching.cpp)
target_link_libraries(whorl_grains PUBLIC whorl_grid whorl_neighbors whorl_tune whorl_io)
# The dialect's names are not for the other files.
set_source_files_properties(model/region.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                            COMPILE_OPTIONS "${kernel_flags}")

whorl_add_kernels(TARGET whorl_grains NAME grains_step SOURCE grains/kernels/step.h
    KERNELS advance_grains inspect_grains)
whorl_add_kernels(TARGET whorl_grains NAME grains_rich_step SOURCE grains/kernels/rich_step.h
    KERNELS advance_grains inspect_grains)
whorl_add_kernels(TARGET whorl_grains NAME grains_touches SOURCE grains/kernels/touches.h
    KERNELS list_pair_touches list_wall_touches)
whorl_add_kernels(TARGET whorl_grains NAME grains_carry SOURCE grains/kernels/carry.h NO_VECTORS
    KERNELS pick_grains sight_grains keep_springs name_springs move_grains restore_springs)
whorl_add_kernels(TARGET whorl_grains NAME grains_ghosts SOURCE grains/kernels/ghosts.h
    KERNELS put_grains dismiss_ghosts seat_ghosts follow_sort
            post_beat pack_ghosts unpack_ghosts)
whorl_add_kernels(TARGET whorl_grains NAME grains_totals SOURCE grains/kernels/totals.h NO_VECTORS
    KERNELS total_grains total_parts)
whorl_add_kernels(TARGET whorl_grains NAME grains_sprites SOURCE grains/kernels/sprites.h NO_VECTORS
    KERNELS count_sprites pick_sprites)
whorl_add_kernels(TARGET whorl_grains NAME grains_editing SOURCE grains/kernels/editing.h NO_VECTORS
    KERNELS find_grains set_groups)
