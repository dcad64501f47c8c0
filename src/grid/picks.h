// Evenly spaced points of an array on a device. For host and kernels alike.
#ifndef WHORL_GRID_PICKS_H
#define WHORL_GRID_PICKS_H

/// Places and steps are counted in numbers. They are doubles because no 64-bit integer has one
/// name in all three languages.
typedef struct {
    double first;
    double steps[3];  // NOLINT(modernize-avoid-c-arrays): OpenCL C reads this
    int counts[3];    // NOLINT(modernize-avoid-c-arrays)
} Picks;

#endif
