find_package(tomlplusplus REQUIRED)

whorl_room(equations
    case.cpp case_boundaries.cpp case_grid.cpp case_system.cpp document.cpp
    modules.cpp stability.cpp state.cpp solver.cpp
    breakdown.cpp extended.cpp series.cpp simulation.cpp standalone.cpp)
target_link_libraries(whorl_equations PUBLIC whorl_expr whorl_mhd PRIVATE tomlplusplus::tomlplusplus)

whorl_add_kernel_template(whorl_equations equations_stage equations/kernels/stage.h)
whorl_add_kernel_template(whorl_equations equations_with_mhd equations/kernels/with_mhd.h)
whorl_add_kernels(TARGET whorl_equations NAME equations_clock SOURCE equations/kernels/clock.h
                  NO_VECTORS KERNELS close_case_step)
