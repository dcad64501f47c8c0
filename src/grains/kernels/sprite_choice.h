// Which grains a screen wants, and which number of each. For host and kernels alike.
#ifndef WHORL_GRAINS_KERNELS_SPRITE_CHOICE_H
#define WHORL_GRAINS_KERNELS_SPRITE_CHOICE_H

enum { SPRITE_NUMBERS = 5, TAG_AS_PLANE = -1 };

/// Below these come x, y and z: of a Quad, or of a tag's image.
enum { PART_W = 3, PART_LENGTH, PART_ID, PART_TYPE, PART_GROUPS };

typedef struct {
    double low[3], high[3];  // NOLINT(modernize-avoid-c-arrays): OpenCL C reads this
    unsigned count, pitch;
    unsigned most, thinning_factor, thinning_limit;
    int plane, part;
} SpriteChoice;

#endif
