// LAMMPS's data files, of `atom_style sphere`.
#pragma once

#include <cstdint>
#include <filesystem>

#include "grains/model/bed.h"

namespace whorl::grains {

struct DataFile {
    int types = 0;
    Extent bounds{{-0.5, -0.5, -0.5}, {0.5, 0.5, 0.5}};
    Particles particles;
};

/// It may be packed with gzip or zstd. Throws InputError with the file's own name and line.
/// Every rank reads all of it, and keeps a share of the particles.
DataFile read_data_file(const std::filesystem::path& path, const Ranks& ranks);

/// With all digits. The file appears whole or not at all.
void write_data_file(const std::filesystem::path& path, Bed& bed, const Box& box, int types,
                     std::int64_t step);

}  // namespace whorl::grains
