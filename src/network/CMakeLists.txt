whorl_room(network
    allocator.cpp experiment.cpp fault_adaptive.cpp faults.cpp findings.cpp host.cpp identity.cpp
    logs.cpp model.cpp random.cpp reach.cpp report.cpp results.cpp router_settings.cpp routing.cpp
    simulation.cpp statistics.cpp study.cpp tape.cpp topology.cpp watchdog.cpp wiring.cpp
    input/config.cpp input/keys.cpp input/statements.cpp input/value.cpp input/word_lines.cpp
    topologies/anynet.cpp topologies/anynet_file.cpp topologies/cmesh.cpp topologies/cube.cpp
    topologies/dragonfly.cpp topologies/flatfly.cpp topologies/fly.cpp topologies/mesh_routing.cpp
    topologies/torus_routing.cpp topologies/trees.cpp
    allocators/arbiters.cpp allocators/iterative.cpp allocators/matching.cpp
    engine/credits.cpp engine/deadlock.cpp engine/engine.cpp engine/excision.cpp engine/fabric.cpp
    engine/packet_roll.cpp engine/router_state.cpp engine/routers.cpp engine/shared_buffers.cpp
    engine/switch_allocation.cpp engine/terminals.cpp engine/timetable.cpp engine/vc_allocation.cpp
    traffic/classes.cpp traffic/mailboxes.cpp traffic/patterns.cpp traffic/playback.cpp
    traffic/synthetic.cpp traffic/trace.cpp)
target_link_libraries(whorl_network PUBLIC whorl_device whorl_io PRIVATE whorl_components)
# Position-independent code would otherwise inline none of the engine's small steps.
target_compile_options(whorl_network PRIVATE -fno-semantic-interposition)
