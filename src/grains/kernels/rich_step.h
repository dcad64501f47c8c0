// The step for runs that need more than PLAIN_FEATURES.
#ifndef FEATURES
#define FEATURES ALL_FEATURES
#endif
#include "grains/kernels/step.h"
