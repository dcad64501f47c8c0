// Compiled apart, because the kernels of grains and of hydro share some names.
#include "fuzz/parsers.h"
#include "grains/output/data_file.h"

void whorl::fuzz::read_grain_data(const std::filesystem::path& path) {
    grains::read_data_file(path, Ranks::alone());
}
