whorl_room(run devices.cpp input.cpp kinds.cpp loop.cpp network.cpp run.cpp saves.cpp tuning.cpp
    checkpoint_folder.cpp checkpoints.cpp differences.cpp gathering.cpp ledger.cpp placement.cpp
    rig.cpp watch.cpp array_labeller.cpp loans.cpp stepped_run.cpp
    census.cpp edges.cpp label.cpp label_files.cpp label_kind.cpp label_report.cpp
    stream_reader.cpp verify.cpp
    analyse.cpp picture_options.cpp replay.cpp save_names.cpp saved_series.cpp show.cpp
    link_files.cpp saturation.cpp sweep.cpp sweep_axes.cpp sweep_report.cpp sweep_runs.cpp)
target_link_libraries(whorl_run PUBLIC whorl_device whorl_grid whorl_io whorl_live whorl_tune
    PRIVATE whorl_analysis whorl_balls whorl_components whorl_equations whorl_grains whorl_graphs whorl_hydro whorl_mhd whorl_network whorl_view)
