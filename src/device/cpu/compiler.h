#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

#include "device/module.h"

namespace whorl::device::cpu {

/// Builds written modules with the system's C++ compiler, $CXX or else `c++`, and loads them. The
/// cache holds the result whichever compiler made it, since all give the same bits; so a machine
/// without one can run what another has compiled.
class Compiler {
public:
    /// Those of an instruction set, with blanks between them.
    explicit Compiler(std::string_view flags) : flags_(flags) {}

    /// The list lasts as long as this. Throws InputError if there is no compiler.
    const CpuKernel* kernels_of(const Module& module);

private:
    std::string_view flags_;
    std::mutex mutex_;
    std::map<std::string, std::shared_ptr<void>> libraries_;  ///< by the digest of their source
};

}  // namespace whorl::device::cpu
