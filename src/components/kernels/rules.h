// The names by which the host chooses among the kernels' rules.
#ifndef WHORL_COMPONENTS_KERNELS_RULES_H
#define WHORL_COMPONENTS_KERNELS_RULES_H

#define NO_VERTEX 0xFFFFFFFFU

/// What a search does to the path that it climbs: nothing, or point every second vertex, or each
/// one, at its grandparent.
enum { FIND_PLAIN, FIND_HALVE, FIND_SPLIT };

#endif
