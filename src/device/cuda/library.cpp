#include "device/cuda/library.h"

#include <link.h>

#include "core/environment.h"

namespace whorl::device::cuda {

namespace fs = std::filesystem;

namespace {

/// Of the program or the library that holds this code.
fs::path own_folder() {
    Dl_info file{};
    link_map* map = nullptr;
    dladdr1(reinterpret_cast<void*>(&own_folder), &file, reinterpret_cast<void**>(&map),
            RTLD_DL_LINKMAP);
    const bool is_program = map == nullptr || *map->l_name == '\0';
    std::error_code absent;
    return fs::canonical(is_program ? "/proc/self/exe" : map->l_name, absent).parent_path();
}

}  // namespace

std::vector<fs::path> library_folders(std::string_view wheel) {
    std::vector<fs::path> folders;
    const auto add_toolkit = [&](std::string_view root) {
        if (root.empty()) return;
        for (const char* below : {"lib64", "lib"}) folders.push_back(fs::path(root) / below);
    };
    add_toolkit(environment("CUDA_HOME"));
    add_toolkit(environment("CUDA_PATH"));
    // NVIDIA's wheels, beside the Python package.
    for (const std::string_view part : {wheel, std::string_view("cu13")})
        folders.push_back(own_folder().parent_path() / "nvidia" / part / "lib");
    folders.emplace_back();
    add_toolkit("/usr/local/cuda");
    add_toolkit(WHORL_NVRTC_ROOT);
    return folders;
}

}  // namespace whorl::device::cuda
