// Animated PNG, https://www.w3.org/TR/png-3/#4Concepts.APNG. Browsers play it in a loop, and other
// viewers show its first frame.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>

#include "io/image.h"

namespace whorl::io {

inline constexpr int most_frames_per_second = 60;

/// Asks for the frames in order, and holds one at a time. They all have one size. The file appears
/// whole or not at all. Throws Error `write_failed`.
void write_animation(const std::filesystem::path& path, std::size_t frames, int frames_per_second,
                     const std::function<Image(std::size_t)>& draw);

}  // namespace whorl::io
