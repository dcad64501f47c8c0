set(kernel_flags -ffp-contract=off -Wno-psabi -fno-math-errno -fno-strict-aliasing)
set(avx2_flags -mavx2 -mfma -mbmi -mbmi2)
set(avx512_flags ${avx2_flags} -mavx512f -mavx512dq -mavx512vl -mavx512bw)
# The flags above also go to the compiler that a run finds, which need not be this one.
# GCC 12 turns a branch on a scalar, around AVX-512 vectors, into a mask that has only its first lane.
set(gcc_flags -fno-tree-loop-if-convert)

# Embeds `source` with its includes in place, as whorl::embedded::NAME_source.
function(embed_expanded target name source with_cpu)
    set(stem ${CMAKE_CURRENT_BINARY_DIR}/kernels/${name})
    set(script ${PROJECT_SOURCE_DIR}/cmake/ExpandIncludes.cmake)
    add_custom_command(OUTPUT ${stem}.txt
        COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}/src -DSOURCE=${source}
                -DWITH_CPU=${with_cpu} -DOUTPUT=${stem}.txt -DDEPFILE=${stem}.d -P ${script}
        DEPENDS ${source} ${script}
        DEPFILE ${stem}.d
        COMMENT "Expanding the includes of ${name}"
        VERBATIM)
    target_sources(${target} PRIVATE ${stem}.txt)
    whorl_embed(${target} ${name}_source ${stem}.txt)
endfunction()

# whorl_add_kernel_template(TARGET NAME SOURCE) embeds the text of a device::WrittenModule, for the
# compilers of all back ends. SOURCE is relative to src/.
function(whorl_add_kernel_template target name source)
    embed_expanded(${target} ${name} ${PROJECT_SOURCE_DIR}/src/${source} ON)
endfunction()

# whorl_add_kernels(TARGET target NAME name SOURCE file KERNELS kernel...) puts a file of kernels
# in the dialect into TARGET: compiled for each instruction set of the CPU, and as text for the
# GPUs' compilers. SOURCE is absolute or relative to src/. Code reaches the result by declaring
#   namespace whorl::kernels { extern const device::Module NAME; }
# With the option NO_VECTORS, one build serves every instruction set.
function(whorl_add_kernels)
    cmake_parse_arguments(PARSE_ARGV 0 arg "NO_VECTORS" "TARGET;NAME;SOURCE" "KERNELS")
    set(name ${arg_NAME})
    set(stem ${CMAKE_CURRENT_BINARY_DIR}/kernels/${name})
    cmake_path(ABSOLUTE_PATH arg_SOURCE BASE_DIRECTORY ${PROJECT_SOURCE_DIR}/src
               OUTPUT_VARIABLE source)

    set(instruction_sets baseline)
    if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$" AND NOT arg_NO_VECTORS)
        list(APPEND instruction_sets avx2 avx512)
    endif()
    if(NOT WHORL_AVX512)
        list(REMOVE_ITEM instruction_sets avx512)
    endif()
    if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
        list(APPEND avx512_flags ${gcc_flags})
        # Else it copies a struct of many vectors for an inlined call, in halves that stall the loads.
        list(APPEND avx2_flags --param=sra-max-scalarization-size-Ospeed=4096)
    endif()

    list(TRANSFORM arg_KERNELS REPLACE ".+" "    device::cpu::entry<::\\0>(\"\\0\"),"
         OUTPUT_VARIABLE entries)
    list(JOIN entries "\n" entries)
    foreach(instruction_set ${instruction_sets})
        set(file ${stem}_${instruction_set}.cpp)
        configure_file(${PROJECT_SOURCE_DIR}/cmake/cpu_kernels.cpp.in ${file} @ONLY)
        set_property(SOURCE ${file} PROPERTY COMPILE_OPTIONS ${${instruction_set}_flags} ${kernel_flags})
        # No parser launches a kernel, and instrumented ones would take most of the build.
        set_property(SOURCE ${file} APPEND PROPERTY COMPILE_OPTIONS
            "$<$<CONFIG:Fuzz>:-O0;-g0;-fno-sanitize=all>")
        target_sources(${arg_TARGET} PRIVATE ${file})
    endforeach()

    list(TRANSFORM instruction_sets PREPEND ${name}_ OUTPUT_VARIABLE tables)
    list(JOIN tables "[], " table_declarations)
    list(APPEND tables ${name}_baseline ${name}_baseline)
    list(SUBLIST tables 0 3 tables)
    list(JOIN tables ", " tables)
    configure_file(${PROJECT_SOURCE_DIR}/cmake/module.cpp.in ${stem}.cpp @ONLY)
    target_sources(${arg_TARGET} PRIVATE ${stem}.cpp)
    embed_expanded(${arg_TARGET} ${name} ${source} OFF)
endfunction()

# Like whorl_add_kernels, and also makes the module NAME_single of the same file in single precision.
function(whorl_add_kernels_in_both_precisions)
    cmake_parse_arguments(PARSE_ARGV 0 arg "NO_VECTORS" "TARGET;NAME;SOURCE" "KERNELS")
    if(arg_NO_VECTORS)
        set(options NO_VECTORS)
    endif()
    set(single ${CMAKE_CURRENT_BINARY_DIR}/kernels/${arg_NAME}_single.h)
    file(CONFIGURE OUTPUT ${single} CONTENT "#define SINGLE_PRECISION\n#include \"${arg_SOURCE}\"\n")
    whorl_add_kernels(${ARGV})
    whorl_add_kernels(TARGET ${arg_TARGET} NAME ${arg_NAME}_single SOURCE ${single}
                      ${options} KERNELS ${arg_KERNELS})
endfunction()
