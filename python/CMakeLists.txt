# Only pip builds this, through pyproject.toml. The program lies in the package, beside the module.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module Development.SABIModule)
find_package(nanobind 3 CONFIG REQUIRED)

# With nanobind's core in a package of its own, one wheel serves every Python.
nanobind_add_module(_native BACKEND_MODULE nanobind_backend NB_SUPPRESS_WARNINGS
                    native/arrays.cpp native/module.cpp)
target_link_libraries(_native PRIVATE whorl_run)
target_link_options(_native PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(_native whorl PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
target_compile_definitions(whorl PRIVATE WHORL_LIBRARIES_FROM_PROGRAM=".")

install(TARGETS _native whorl DESTINATION whorl)
if(TARGET whorl_mpi)
    install(TARGETS whorl_mpi DESTINATION whorl)
endif()
