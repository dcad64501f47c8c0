target_compile_definitions(test_equations PRIVATE WHORL_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
