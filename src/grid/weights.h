// The weights of central differences, for host and kernels alike. A row is for the order 2, 4, 6 or
// 8, and has those of the points 1, 2, 3 and 4 cells from the centre. All are exact in single
// precision.
#ifndef WHORL_GRID_WEIGHTS_H
#define WHORL_GRID_WEIGHTS_H

enum { LONGEST_REACH = 4 };

// clang-format off
/// Of f(m) - f(-m), over h and the divisor.
#define FIRST_WEIGHTS {{1, 0, 0, 0}, {8, -1, 0, 0}, {45, -9, 1, 0}, {672, -168, 32, -3}}
#define FIRST_DIVISORS {2, 12, 60, 840}

/// Of f(m) + f(-m) - 2 f(0), over h^2 and the divisor. A mixed derivative takes them along both
/// diagonals.
#define SECOND_WEIGHTS {{1, 0, 0, 0}, {16, -1, 0, 0}, {135, -13.5, 1, 0}, {8064, -1008, 128, -9}}
#define SECOND_DIVISORS {1, 12, 90, 5040}

/// Likewise, of the highest difference, with the sign that damps. Over h and the first derivative's
/// divisor it is what upwinding adds to that. Its outermost weight makes it a plain difference.
#define UPWIND_WEIGHTS {{1, 0, 0, 0}, {4, -1, 0, 0}, {15, -6, 1, 0}, {168, -84, 24, -3}}
// clang-format on

/// What is known of a field at a point. Add an axis to all but VALUE. MIXED + 0 is along y and z,
/// and so on.
enum { VALUE, FIRST, SECOND = FIRST + 3, UPWIND = SECOND + 3, MIXED = UPWIND + 3 };
enum { ENTRY_COUNT = MIXED + 3 };

#endif
