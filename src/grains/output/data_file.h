// LAMMPS's data files, of `atom_style sphere`.
#pragma once

#include <cstdint>
#include <filesystem>

#include "grains/model/box.h"

namespace whorl::grains {

struct DataFile {
    int types = 0;
    Extent bounds{{-0.5, -0.5, -0.5}, {0.5, 0.5, 0.5}};
    Particles particles;
};

/// It may be packed with gzip or zstd. Throws InputError with the file's own name and line.
DataFile read_data_file(const std::filesystem::path& path);

/// With all digits. The file appears whole or not at all.
void write_data_file(const std::filesystem::path& path, const Particles& particles, const Box& box,
                     int types, std::int64_t step);

}  // namespace whorl::grains
