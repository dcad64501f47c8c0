# Looks for cuda.h and nvrtc.h. Nothing else of CUDA is needed to build: the driver and NVRTC are
# loaded at run time. Sets `cuda_include_dirs` if both were found, and `nvrtc_root`.
option(WHORL_CUDA "Build the CUDA back end if its headers are found" ON)
set(WHORL_CUDA_INCLUDE_DIRS "" CACHE STRING "Folders to search first for cuda.h and nvrtc.h")

set(cuda_include_dirs "")
if(WHORL_CUDA)
    find_program(nvcc nvcc NO_CACHE)
    if(nvcc)
        file(REAL_PATH ${nvcc} nvcc)
        cmake_path(SET nvcc_root NORMALIZE ${nvcc}/../..)
    endif()
    foreach(header cuda nvrtc)
        find_path(${header}_folder ${header}.h NO_CACHE
            HINTS ${WHORL_CUDA_INCLUDE_DIRS} ${CUDAToolkit_ROOT} ENV CUDA_HOME ENV CUDA_PATH
                  $ENV{CONDA_PREFIX}/targets/${CMAKE_SYSTEM_PROCESSOR}-linux ${nvcc_root}
            PATHS /usr/local/cuda /opt/cuda
            PATH_SUFFIXES include)
    endforeach()
endif()

if(cuda_folder AND nvrtc_folder)
    set(cuda_include_dirs ${cuda_folder} ${nvrtc_folder})
    cmake_path(SET nvrtc_root NORMALIZE ${nvrtc_folder}/..)
    message(STATUS "CUDA back end: with ${nvrtc_root}")
elseif(WHORL_CUDA AND WHORL_CUDA_INCLUDE_DIRS)
    message(FATAL_ERROR "cuda.h or nvrtc.h is not in ${WHORL_CUDA_INCLUDE_DIRS}")
elseif(WHORL_CUDA)
    message(STATUS "CUDA back end: left out, because cuda.h or nvrtc.h was not found")
endif()
