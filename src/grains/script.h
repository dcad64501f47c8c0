#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "core/error.h"
#include "core/input.h"

namespace whorl::grains {

struct FileNames;
struct Readings;

/// A LAMMPS script that has been checked, as far as that can be done without running it.
struct Script {
    Input input;
    std::shared_ptr<Readings> readings;
    std::shared_ptr<const FileNames> files;

    /// Of all runs. None if that depends on their results.
    std::optional<std::int64_t> steps{};
    double particle_steps = 0;
    double most_particles = 0;
};

bool looks_like_script(std::string_view text);

/// Throws InputError, with the line. It writes nothing.
Script read_script(const Input& input, const Warn& warn);

/// About how long one core would take.
double core_seconds(const Script& script);

}  // namespace whorl::grains
