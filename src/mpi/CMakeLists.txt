# The plug-in for one MPI library. It also builds by itself, for a Whorl that is installed already:
#   cmake -S src/mpi -B build/mpi && cmake --build build/mpi
cmake_minimum_required(VERSION 3.22)
if(NOT PROJECT_NAME)
    project(WhorlMpi LANGUAGES CXX)
    set(needed REQUIRED)
endif()

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI 3 ${needed} COMPONENTS CXX)
if(NOT MPI_CXX_FOUND)
    message(STATUS "No MPI: Whorl will run on one process only")
    return()
endif()

add_library(whorl_mpi MODULE transport.cpp)
target_compile_features(whorl_mpi PRIVATE cxx_std_20)
target_include_directories(whorl_mpi PRIVATE ${CMAKE_CURRENT_SOURCE_DIR}/..)
target_link_libraries(whorl_mpi PRIVATE MPI::MPI_CXX)
set_target_properties(whorl_mpi PROPERTIES
    OUTPUT_NAME whorl-mpi
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
    INSTALL_RPATH_USE_LINK_PATH ON)
