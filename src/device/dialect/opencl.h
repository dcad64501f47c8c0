// The dialect's prelude for OpenCL C 1.2.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL FP_CONTRACT OFF

#define KERNEL __kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
#define FUNCTION static inline __attribute__((always_inline))
#define GLOBAL __global
#define LOCAL __local
#define GROUP_ARRAY(type, name, count) __local type name[count] __attribute__((aligned(16)))
#define LARGE_GROUP_ARRAY GROUP_ARRAY

typedef long wide;
typedef int4 Parcel;

#ifdef POCL_DEVICE_ADDRESS_BITS
// In a kernel with many barriers, PoCL 5 and 6 may give all items the first one's number unless
// each asks anew.
FUNCTION int item_id(void) {
    const volatile int id = (int)get_local_id(0);
    return id;
}
#else
FUNCTION int item_id(void) { return (int)get_local_id(0); }
#endif
FUNCTION int group_id(void) { return (int)get_group_id(0); }
FUNCTION int group_count(void) { return (int)get_num_groups(0); }
FUNCTION void sync_group(void) { barrier(CLK_LOCAL_MEM_FENCE); }
FUNCTION void sync_group_and_buffers(void) { barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); }
FUNCTION uint group_address(LOCAL void* pointer) { return (uint)(size_t)pointer; }
FUNCTION int high_word(double value) { return (int)(as_long(value) >> 32); }
FUNCTION scalar low_bits_as_exponent(scalar x) {
    return BY_PRECISION(as_float(as_uint(x) << 23), as_double(as_ulong(x) << 52));
}

#include "device/dialect/gpu.h"
