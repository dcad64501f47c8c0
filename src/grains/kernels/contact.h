// What a contact law sees, remembers and gives, for pairs and walls alike.
#ifndef WHORL_GRAINS_KERNELS_CONTACT_H
#define WHORL_GRAINS_KERNELS_CONTACT_H

#include "device/dialect/quads.h"
#include "grains/kernels/types.h"

#ifndef FEATURES
#define FEATURES PLAIN_FEATURES
#endif
#define MAY_HAVE(features) (((FEATURES) & (features)) != 0)

/// As one grain sees it.
typedef struct {
    Vector normal;  ///< towards its centre, from the other's or from the wall
    real distance, overlap;
    real radius;      ///< reduced; not for the classic law of Hooke
    real mass;        ///< reduced
    Vector velocity;  ///< against the other
    Vector rim;       ///< the sum of radius times spin
    Vector turning;   ///< its spin against the other's
    real lever;       ///< of the tangential force
} Contact;

/// In memory it is one, two or three triples, as far as the laws of a run need it.
typedef struct {
    Vector stretch, roll;
    real twist;
    real patch;  ///< the radius of the contact's area
} History;

typedef struct {
    real pushing;
    Vector shear, rolling;
    real twisting;
} Response;

/// On that grain.
typedef struct {
    Vector force, torque;
} Load;

FUNCTION bool is_granular(ContactLaw law) {
    if (!MAY_HAVE(GRANULAR_LAWS)) return false;
    return !MAY_HAVE(CLASSIC_LAWS) || law.granular.dashpot != DASHPOT_CLASSIC;
}

/// `reach` is the distance at which they touch.
FUNCTION void set_geometry(Contact* contact, Vector offset, real reach) {
    contact->distance = square_root(dot_product(offset, offset));
    contact->normal = times(reciprocal(contact->distance), offset);
    contact->overlap = reach - contact->distance;
}

/// The velocity of its surface along the other's.
FUNCTION Vector slip_of(Contact contact, real separating) {
    return plus(plus_times(contact.velocity, -separating, contact.normal),
                cross_product(contact.normal, contact.rim));
}

FUNCTION real virial_of(Contact contact, Load on_grain) {
    return contact.distance * dot_product(contact.normal, on_grain.force);
}

FUNCTION Load either_load(mask condition, Load a, Load b) {
    const Load chosen = {either(condition, a.force, b.force),
                         either(condition, a.torque, b.torque)};
    return chosen;
}

FUNCTION Load both_loads(Load a, Load b) {
    const Load sum = {plus(a.force, b.force), plus(a.torque, b.torque)};
    return sum;
}

FUNCTION History no_history() {
    const History blank = {no_vector(), no_vector(), splat(0.0), splat(0.0)};
    return blank;
}

FUNCTION History either_history(mask condition, History a, History b) {
    const History chosen = {either(condition, a.stretch, b.stretch),
                            either(condition, a.roll, b.roll), condition ? a.twist : b.twist,
                            condition ? a.patch : b.patch};
    return chosen;
}

/// For a History of so many triples. The compiler leaves out those that no feature needs.
FUNCTION bool has_triple(int triples, int triple) {
    return triple < triples &&
           (triple == 0 || MAY_HAVE(THIRD_TRIPLE_LAWS) || (triple == 1 && MAY_HAVE(ROLLING_LAWS)));
}

FUNCTION Vector triple_of(History history, int triple) {
    if (triple == 2) return vector_of(history.twist, history.patch, splat(0.0));
    return triple == 0 ? history.stretch : history.roll;
}

FUNCTION void set_triple(History* history, int triple, Vector values) {
    if (triple == 0) history->stretch = values;
    if (triple == 1) history->roll = values;
    if (triple < 2) return;
    history->twist = values.x;
    history->patch = values.y;
}

// The numbers of these lie `stride` apart.

FUNCTION Vector load_triple(GLOBAL const double* from, wide stride) {
    return vector_of(load(from), load(from + stride), load(from + 2 * stride));
}

FUNCTION void store_triple(GLOBAL double* to, wide stride, Vector values) {
    store(to, values.x);
    store(to + stride, values.y);
    store(to + 2 * stride, values.z);
}

FUNCTION History load_history(GLOBAL const double* from, wide stride, int triples) {
    History history = no_history();
    UNROLL for (int n = 0; n < MOST_TRIPLES; ++n) {
        if (has_triple(triples, n))
            set_triple(&history, n, load_triple(from + 3 * n * stride, stride));
    }
    return history;
}

FUNCTION void store_history(GLOBAL double* to, wide stride, int triples, History history) {
    UNROLL for (int n = 0; n < MOST_TRIPLES; ++n) {
        if (has_triple(triples, n))
            store_triple(to + 3 * n * stride, stride, triple_of(history, n));
    }
}

#endif
