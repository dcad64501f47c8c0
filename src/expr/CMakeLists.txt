whorl_room(expr
    algebra.cpp arithmetic.cpp calculus.cpp code.cpp evaluator.cpp functions.cpp graph.cpp
    place.cpp program.cpp scope.cpp syntax.cpp)
target_link_libraries(whorl_expr PUBLIC whorl_grid)
# The dialect's names are not for the other files.
set_source_files_properties(arithmetic.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                            COMPILE_OPTIONS "${kernel_flags}")

whorl_add_kernels(TARGET whorl_expr NAME expr_interpreter SOURCE expr/kernels/interpreter.h
                  KERNELS interpret)
