// Particles in the files of `--save` and `--initial`.
#pragma once

#include <filesystem>
#include <vector>

#include "core/editable.h"
#include "core/mesh.h"
#include "core/ranks.h"
#include "core/spheres.h"
#include "grains/model/box.h"

namespace whorl::grains {

/// A view of `particles`.
Spheres spheres_of(const Particles& particles, const Box& box);

/// What a picture may be coloured by: the length of a vector, or a column.
std::vector<Field> pictured_quantities();

/// Throws InputError for a value that its record cannot have.
Particles with_values(Particles particles, const NamedValues& arrays);

/// Throws InputError, naming the file.
Particles read_saved_particles(const std::filesystem::path& path, Ranks& ranks);

}  // namespace whorl::grains
