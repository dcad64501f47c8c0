// The dialect's part for kernels that work on whole numbers which many items share.
//
//   uchar, uint, uwide    unsigned, of 8, 32 and 64 bits
//   count_ones, lowest_one, highest_one    of a uint; a place counts from 0 and needs a one
//   glance, publish       a load and a store of a uint that others may be changing. A glance gives
//                         a value that the word has had, but perhaps not the latest.
//   compare_and_swap, fetch_add, fetch_min, fetch_max, fetch_or
//                         atomic on a uint; each gives the latest value before its own change
//   fetch_add_wide        the same on a GLOBAL uwide
//   raise_wide            makes one at least so large, atomically
//
// None of them orders other accesses. Those on a uint take GLOBAL and LOCAL pointers alike, and so
// are macros. One group hands over to another, which must be running, by a GLOBAL uint:
//
//   raise_count           adds 1, after the item's earlier accesses
//   await_count           waits until it has reached a value, before the item's later accesses
#ifndef WHORL_DEVICE_DIALECT_INTEGERS_H
#define WHORL_DEVICE_DIALECT_INTEGERS_H

#include "device/dialect/dialect.h"

#if defined(WHORL_CUDA)

typedef unsigned char uchar;
typedef unsigned int uint;
typedef unsigned long long uwide;

FUNCTION int count_ones(uint bits) { return __popc(bits); }
FUNCTION int lowest_one(uint bits) { return __ffs(bits) - 1; }
FUNCTION int highest_one(uint bits) { return 31 - __clz(bits); }

// Plain, so that the first-level cache serves the words that everyone reads.
#define glance(address) (*(address))
#define publish(address, value) (*(address) = (value))
#define compare_and_swap atomicCAS
#define fetch_add atomicAdd
#define fetch_min atomicMin
#define fetch_max atomicMax
#define fetch_or atomicOr
#define fetch_add_wide atomicAdd
#define fence_device __threadfence

FUNCTION void raise_wide(uwide* address, uwide value) {
    if (value > *address) atomicMax(address, value);
}

#elif defined(WHORL_OPENCL)

#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
typedef ulong uwide;

FUNCTION int count_ones(uint bits) { return (int)popcount(bits); }
FUNCTION int highest_one(uint bits) { return 31 - (int)clz(bits); }
FUNCTION int lowest_one(uint bits) { return highest_one(bits & (0U - bits)); }

// For a detector of races, which then reports only those that are not meant.
#ifdef ATOMIC_GLANCES
#define glance(address) atomic_or(address, 0U)
#define publish atomic_xchg
#else
#define glance(address) (*(address))
#define publish(address, value) (*(address) = (value))
#endif
#define compare_and_swap atomic_cmpxchg
#define fetch_add atomic_add
#define fetch_min atomic_min
#define fetch_max atomic_max
#define fetch_or atomic_or
#define fetch_add_wide atom_add
#define fence_device() mem_fence(CLK_GLOBAL_MEM_FENCE)

// The maximum of 64 bits is an extension of its own.
FUNCTION void raise_wide(GLOBAL uwide* address, uwide value) {
    for (uwide expected = 0; expected < value;) {
        const uwide seen = atom_cmpxchg(address, expected, value);
        expected = seen == expected ? value : seen;
    }
}

#else
#include "device/dialect/integers_cpu.h"
#endif

#if defined(WHORL_CUDA) || defined(WHORL_OPENCL)

FUNCTION void raise_count(GLOBAL uint* count) {
#if PTX_TARGET >= 70
    asm volatile("red.release.gpu.global.add.u32 [%0], 1;" ::"l"(count) : "memory");
#else
    fence_device();
    fetch_add(count, 1);
#endif
}

FUNCTION void await_count(GLOBAL uint* count, uint value) {
    for (uint seen = 0; seen < value;) {
#if PTX_TARGET >= 70
        asm volatile("ld.acquire.gpu.global.u32 %0, [%1];" : "=r"(seen) : "l"(count) : "memory");
#else
        seen = fetch_add(count, 0);
        fence_device();
#endif
    }
}

#endif

#endif
