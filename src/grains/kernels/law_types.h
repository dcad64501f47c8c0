// The numbers of a contact law, and the parts of the step that a run needs.
#ifndef WHORL_GRAINS_KERNELS_LAW_TYPES_H
#define WHORL_GRAINS_KERNELS_LAW_TYPES_H

/// A GPU compiles only those that a run has, and a CPU has one build for PLAIN_FEATURES and one for
/// all. What is left out takes no registers.
enum {
    CLASSIC_LAWS = 1,
    GRANULAR_LAWS = 2,
    LAWS_BY_TYPE = 4,  ///< of pairs
    JKR_LAWS = 8,
    ROLLING_LAWS = 16,
    THIRD_TRIPLE_LAWS = 32,  ///< which twist or rescale; see History
    PLAIN_WALLS = 64,
    REGION_WALLS = 128,
    MESH_WALLS = 256,
    PLAIN_FEATURES = CLASSIC_LAWS | PLAIN_WALLS,
    ALL_FEATURES = 511
};

enum { NORMAL_HOOKE, NORMAL_HERTZ, NORMAL_DMT, NORMAL_JKR };
enum { DAMPING_FREE, DAMPING_NEVER_PULLS };
enum { TANGENTIAL_VISCOUS, TANGENTIAL_SPRING, TANGENTIAL_MINDLIN };
enum { DASHPOT_CLASSIC, DASHPOT_VELOCITY, DASHPOT_MASS, DASHPOT_VISCOELASTIC, DASHPOT_TSUJI };
enum { TWISTING_NONE, TWISTING_SPRING, TWISTING_MARSHALL };

/// A spring and a dashpot side by side, which slip beyond `friction` times the normal force.
typedef struct {
    double stiffness, damping, friction;
} Resistance;

/// What `pair_style granular` has beyond the classic laws, in which all of it is 0.
typedef struct {
    int dashpot;
    int keeps_force;  ///< the tangential history is a force, not a displacement
    int rescales;     ///< it shrinks with the contact's radius
    int rolls, twisting;
    double pull_off;  ///< force, per reduced radius
    double adhesion;  ///< JKR's: the root of pi times the surface energy over the modulus
    Resistance roll, twist;
} GranularParts;

/// In a granular law gamma_t is a factor on the normal damping.
typedef struct {
    int normal, damping, tangential;
    double kn, kt, gamma_n, gamma_t, friction;
    double inverse_kt;  ///< 0 if kt is
    GranularParts granular;
} ContactLaw;

enum { MOST_TRIPLES = 3 };

#endif
