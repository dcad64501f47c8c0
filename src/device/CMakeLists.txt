find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(OpenCL REQUIRED)
include(CudaHeaders)

whorl_room(device
    capacity.cpp choice.cpp compile.cpp contract.cpp host.cpp scan.cpp turns.cpp
    cpu/backend.cpp cpu/compiler.cpp cpu/crew.cpp cpu/memory.cpp cpu/shared.cpp cpu/team.cpp
    cuda/fft.cpp cuda/library.cpp
    opencl/api.cpp opencl/backend.cpp opencl/compiler.cpp opencl/program.cpp opencl/queue.cpp)
target_link_libraries(whorl_device PUBLIC whorl_core PRIVATE OpenMP::OpenMP_CXX OpenCL::OpenCL
                      ${CMAKE_DL_LIBS})
target_compile_definitions(whorl_device PRIVATE CL_TARGET_OPENCL_VERSION=120
                           WHORL_AVX512=$<BOOL:${WHORL_AVX512}> WHORL_NVRTC_ROOT="${nvrtc_root}")
# For the kernels that a run compiles.
foreach(kind kernel gcc avx2 avx512)
    list(JOIN ${kind}_flags " " flags)
    string(TOUPPER WHORL_${kind}_FLAGS macro)
    target_compile_definitions(whorl_device PRIVATE ${macro}="${flags}")
endforeach()
whorl_add_kernels(TARGET whorl_device NAME device_copy SOURCE device/kernels/copy.h
                  KERNELS fill_values copy_values)
whorl_add_kernels(TARGET whorl_device NAME device_scan SOURCE device/kernels/scan.h NO_VECTORS
                  KERNELS sum_pieces scan_pieces)

if(cuda_include_dirs)
    target_sources(whorl_device PRIVATE
        cuda/backend.cpp cuda/compiler.cpp cuda/driver.cpp cuda/memory.cpp)
    target_include_directories(whorl_device SYSTEM PRIVATE ${cuda_include_dirs})
else()
    target_sources(whorl_device PRIVATE cuda/absent.cpp)
endif()
