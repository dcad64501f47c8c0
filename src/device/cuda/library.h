// NVIDIA's libraries are loaded on first use, so that Whorl starts on machines that lack them.
#pragma once

#include <dlfcn.h>

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.h"

namespace whorl::device::cuda {

/// Where a library of the toolkit may be, which pip has in a wheel of this name. The empty folder
/// stands for the system's library path.
std::vector<std::filesystem::path> library_folders(std::string_view wheel);

/// Null if it cannot be loaded. It is never unloaded, because it may have threads of its own.
inline void* load_library(const std::string& file) {
    return dlopen(file.c_str(), RTLD_LAZY | RTLD_LOCAL);
}

/// A function of a library, which knows its name for the sake of error messages.
template <class Pointer>
struct Import {
    /// Throws InputError if the library is too old to have it.
    Import(void* library, const char* symbol)
        : name(symbol), function(reinterpret_cast<Pointer>(dlsym(library, symbol))) {
        if (function == nullptr) throw InputError(dlerror());
    }

    const char* name;
    Pointer function;
};

/// Declares `member` as `function` of the handle `library`. cuda.h renames functions by macros,
/// cuMemAlloc to cuMemAlloc_v2; the second step lets them act on the symbol as on the type.
#define WHORL_IMPORT(member, function) WHORL_IMPORT_SYMBOL(member, function)
// NOLINTBEGIN(bugprone-macro-parentheses): `member` is a name to declare
#define WHORL_IMPORT_SYMBOL(member, symbol) \
    Import<decltype(&(symbol))> member { library, #symbol }
// NOLINTEND(bugprone-macro-parentheses)

}  // namespace whorl::device::cuda
