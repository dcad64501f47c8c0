// A contact, as the kernels report it.
#ifndef WHORL_GRAINS_KERNELS_TOUCH_H
#define WHORL_GRAINS_KERNELS_TOUCH_H

// NOLINTBEGIN(modernize-avoid-c-arrays): OpenCL C has no other

/// As one grain feels it.
typedef struct {
    unsigned id;
    unsigned other;  ///< the partner's id, or the wall's number
    unsigned point;  ///< among those in which it touches that wall
    double centre[3];
    double offset[3];  ///< to the centre, from the partner's or from the wall's nearest point
    double overlap;
    double pushing;  ///< the normal force, along the offset
    double shear[3];
    double rolling[3];  ///< the force that stands for the rolling resistance
    double twisting;
    double force[3], torque[3];
} Touch;

// NOLINTEND(modernize-avoid-c-arrays)

#endif
