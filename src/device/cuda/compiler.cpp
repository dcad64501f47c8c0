#include "device/cuda/compiler.h"

#include <fmt/format.h>
#include <nvrtc.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <vector>

#include "core/environment.h"
#include "core/error.h"
#include "device/compile.h"
#include "device/cuda/library.h"

namespace whorl::device::cuda {
namespace {

namespace fs = std::filesystem;

struct Nvrtc {
    void* library;
    int major = 0;
    int minor = 0;

    WHORL_IMPORT(error_name, nvrtcGetErrorString);
    WHORL_IMPORT(version, nvrtcVersion);
    WHORL_IMPORT(architecture_count, nvrtcGetNumSupportedArchs);
    WHORL_IMPORT(architectures, nvrtcGetSupportedArchs);
    WHORL_IMPORT(create_program, nvrtcCreateProgram);
    WHORL_IMPORT(destroy_program, nvrtcDestroyProgram);
    WHORL_IMPORT(compile_program, nvrtcCompileProgram);
    WHORL_IMPORT(log_size, nvrtcGetProgramLogSize);
    WHORL_IMPORT(log, nvrtcGetProgramLog);
    WHORL_IMPORT(cubin_size, nvrtcGetCUBINSize);
    WHORL_IMPORT(cubin, nvrtcGetCUBIN);

    template <class Pointer, class... Arguments>
    void call(const Import<Pointer>& import, Arguments... arguments) const {
        const nvrtcResult status = import.function(arguments...);
        if (status == NVRTC_SUCCESS) return;
        throw Error(status == NVRTC_ERROR_OUT_OF_MEMORY ? "no_memory" : "compile_failed",
                    fmt::format("{}: {}", import.name, error_name.function(status)));
    }

    [[nodiscard]] std::string name() const { return fmt::format("NVRTC {}.{}", major, minor); }

    [[nodiscard]] bool knows(int architecture) const {
        int count = 0;
        call(architecture_count, &count);
        std::vector<int> known(count);
        call(architectures, known.data());
        return std::ranges::find(known, architecture) != known.end();
    }
};

Nvrtc find_nvrtc(const Target& target) {
    std::string reason =
        "libnvrtc was not found; set CUDA_HOME to a CUDA toolkit, 11.2 or later, or with pip add "
        "the extra [cuda]";
    for (const fs::path& folder : library_folders("cuda_nvrtc")) {
        for (const char* suffix : {".13", ".12", ".11.2", ""}) {
            void* library = load_library(folder / fmt::format("libnvrtc.so{}", suffix));
            if (library == nullptr) continue;
            Nvrtc nvrtc{library};
            nvrtc.call(nvrtc.version, &nvrtc.major, &nvrtc.minor);
            if (nvrtc.major > target.driver_major) {
                reason = fmt::format("{} is too new for a driver of CUDA {}", nvrtc.name(),
                                     target.driver_major);
            } else if (!nvrtc.knows(target.architecture)) {
                reason =
                    fmt::format("{} cannot compile for sm_{}", nvrtc.name(), target.architecture);
            } else {
                // NVRTC would look for its other half on the system's path only.
                load_library(folder /
                             fmt::format("libnvrtc-builtins.so.{}.{}", nvrtc.major, nvrtc.minor));
                return nvrtc;
            }
        }
    }
    throw InputError(reason);
}

std::vector<std::string> compiler_options(const Nvrtc& nvrtc, const BuildOptions& options,
                                          const Target& target) {
    std::vector<std::string> words = macro_options("WHORL_CUDA", target.architecture, options);
    words.push_back(fmt::format("--gpu-architecture=sm_{}", target.architecture));
    words.insert(words.end(), {"--std=c++17", "--fmad=false", "--ptxas-options=--verbose"});
    // NVRTC's own cache would start the driver, and keeps no log.
    if (std::pair(nvrtc.major, nvrtc.minor) >= std::pair(12, 9)) words.emplace_back("--no-cache");
    return words;
}

Binary run(const Nvrtc& nvrtc, const Module& module, const std::vector<std::string>& options) {
    const std::string source(module.source());
    nvrtcProgram program = nullptr;
    nvrtc.call(nvrtc.create_program, &program, source.c_str(), module.name, 0, nullptr, nullptr);
    const std::unique_ptr<nvrtcProgram, decltype(&nvrtcDestroyProgram)> owner(
        &program, nvrtc.destroy_program.function);
    const auto fetch = [&](const auto& size_of, const auto& content_of) {
        std::size_t size = 0;
        nvrtc.call(size_of, program, &size);
        std::string content(size, '\0');
        nvrtc.call(content_of, program, content.data());
        return content;
    };

    std::vector<const char*> words(options.size());
    std::ranges::transform(options, words.begin(), [](const auto& word) { return word.c_str(); });
    const nvrtcResult status =
        nvrtc.compile_program.function(program, static_cast<int>(words.size()), words.data());
    std::string log = fetch(nvrtc.log_size, nvrtc.log);
    std::erase(log, '\0');
    if (status != NVRTC_SUCCESS) {
        throw Error("compile_failed",
                    fmt::format("{} cannot compile {}: {}\n{}", nvrtc.name(), module.name,
                                nvrtc.error_name.function(status), log));
    }
    return {fetch(nvrtc.cubin_size, nvrtc.cubin), log};
}

}  // namespace

std::string compiler_name(const Target& target) { return find_nvrtc(target).name(); }

Binary compile(const Module& module, const BuildOptions& options, const Target& target) {
    const Nvrtc nvrtc = find_nvrtc(target);
    return run(nvrtc, module, compiler_options(nvrtc, options, target));
}

std::string cached_cubin(const Module& module, const BuildOptions& options, const Target& target) {
    const Nvrtc nvrtc = find_nvrtc(target);
    const std::vector<std::string> words = compiler_options(nvrtc, options, target);
    const CacheEntry entry{module.source(), command_line(words), nvrtc.name()};
    if (auto cubin = entry.load()) return *std::move(cubin);
    std::string cubin = run(nvrtc, module, words).cubin;
    entry.store(cubin);
    return cubin;
}

}  // namespace whorl::device::cuda
