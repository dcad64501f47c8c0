cmake_minimum_required(VERSION 3.22)
project(Whorl VERSION 0.1.0 LANGUAGES C CXX)

option(WHORL_TESTS "Build the tests" OFF)
option(WHORL_AVX512 "Build the CPU's kernels for AVX-512 too" ON)
option(WHORL_MPI "Build the plug-in for MPI, if there is an MPI library" ON)
option(WHORL_WERROR "Treat warnings as errors" OFF)
# Most of a file's time goes to the libraries' headers, so a room's files are compiled as one.
option(CMAKE_UNITY_BUILD "Compile each room in one piece" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# Contraction would make the last bit depend on the compiler and the instruction set.
add_compile_options(-ffp-contract=off -Wall -Wextra -Wpedantic -Wshadow
                    $<$<BOOL:${WHORL_WERROR}>:-Werror>)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(Rooms)
include(Embed)
include(Kernels)

find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

foreach(room core device grid tune io view stencil expr neighbors graphs hydro mhd equations grains balls components network analysis live run plan cli)
    add_subdirectory(src/${room})
endforeach()
if(WHORL_MPI)
    add_subdirectory(src/mpi)
endif()
if(SKBUILD)
    add_subdirectory(python)
else()
    add_subdirectory(bench)
    include(Install)
    add_subdirectory(examples)
endif()

if(WHORL_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
