# Installs the program, and the C++ API as the package that find_package(whorl) finds.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# One shared library that hides the rooms below run, so that its users need none of our dependencies.
add_library(whorl_library SHARED $<TARGET_OBJECTS:whorl_run>
                                 $<FILTER:$<TARGET_OBJECTS:whorl_core>,INCLUDE,/version.cpp>)
add_library(whorl::whorl ALIAS whorl_library)
target_link_libraries(whorl_library PRIVATE whorl_run)
target_link_options(whorl_library PRIVATE LINKER:--exclude-libs,ALL)
target_compile_features(whorl_library INTERFACE cxx_std_20)
target_include_directories(whorl_library INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
set_target_properties(whorl_library PROPERTIES
    OUTPUT_NAME whorl
    EXPORT_NAME whorl
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
# On a cluster the dependencies lie outside the system's folders.
set_target_properties(whorl whorl_library PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/whorl)
write_basic_package_version_file(whorl-config-version.cmake COMPATIBILITY SameMajorVersion)

install(TARGETS whorl)
if(TARGET whorl_mpi)
    install(TARGETS whorl_mpi LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
    add_dependencies(whorl whorl_mpi)
endif()
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_LIBDIR BASE_DIRECTORY ${CMAKE_INSTALL_FULL_BINDIR}
           OUTPUT_VARIABLE libraries)
target_compile_definitions(whorl PRIVATE WHORL_LIBRARIES_FROM_PROGRAM="${libraries}")
install(TARGETS whorl_library EXPORT whorl INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/whorl TYPE INCLUDE)
install(EXPORT whorl NAMESPACE whorl:: FILE whorl-config.cmake DESTINATION ${package_dir})
install(FILES ${PROJECT_BINARY_DIR}/whorl-config-version.cmake DESTINATION ${package_dir})

set(manual ${CMAKE_INSTALL_DATAROOTDIR}/doc/whorl)
install(FILES README.md LICENSE DESTINATION ${manual})
install(DIRECTORY docs examples DESTINATION ${manual} PATTERN __pycache__ EXCLUDE)

set(CPACK_PACKAGE_NAME whorl)
set(CPACK_PACKAGE_CONTACT "The Whorl project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Flows, grains, networks and connected components")
set(CPACK_PACKAGE_DESCRIPTION "Runs the inputs of CloverLeaf, Astaroth, LAMMPS and BookSim.")
set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
include(CPack)
