whorl_add_kernels(TARGET test_device NAME probes SOURCE ${CMAKE_CURRENT_LIST_DIR}/kernels/probes.h
                  KERNELS record_arguments count_visits sum_groups apply_operation)
whorl_add_kernels(TARGET test_device NAME integer_probes NO_VECTORS
                  SOURCE ${CMAKE_CURRENT_LIST_DIR}/kernels/integer_probes.h
                  KERNELS describe_bits contend_globally contend_locally)
