// The dialect's prelude for NVRTC.
#define KERNEL extern "C" __global__ __launch_bounds__(GROUP_SIZE, GROUPS_PER_UNIT)
#define FUNCTION __device__ __forceinline__
#define GLOBAL
#define LOCAL
#define GROUP_ARRAY(type, name, count) __shared__ __align__(16) type name[count]
#define LARGE_GROUP_ARRAY(type, name, count) extern __shared__ __align__(16) type name[]
#define INFINITY __longlong_as_double(0x7ff0000000000000LL)

typedef long long wide;
typedef int4 Parcel;

FUNCTION int item_id() { return threadIdx.x; }
FUNCTION int group_id() { return blockIdx.x; }
FUNCTION int group_count() { return gridDim.x; }
FUNCTION void sync_group() { __syncthreads(); }
FUNCTION void sync_group_and_buffers() { __syncthreads(); }
FUNCTION unsigned group_address(void* pointer) { return __cvta_generic_to_shared(pointer); }
FUNCTION int high_word(double value) { return __double2hiint(value); }
FUNCTION float low_bits_as_exponent(float x) { return __int_as_float(__float_as_int(x) << 23); }
FUNCTION double low_bits_as_exponent(double x) {
    return __hiloint2double(__double2loint(x) << 20, 0);
}

#include "device/dialect/gpu.h"
