#include "device/choice.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string_view>

#include "core/error.h"
#include "core/text.h"
#include "device/cpu/backend.h"
#include "device/cpu/team.h"
#include "device/cuda/backend.h"
#include "device/opencl/backend.h"

namespace whorl::device {
namespace {

constexpr double seconds_to_start_gpu = 0.5;
/// OpenMP ends the process when it cannot start a thread.
constexpr int most_threads = 4096;

/// The index of `name` among one back end's listings; for a bare name, of the first usable one.
int index_of(const std::string& name, const std::vector<Listing>& listings) {
    const bool bare = name.find(':') == std::string::npos;
    const auto found = std::ranges::find_if(listings, [&](const Listing& listing) {
        return bare ? listing.usable : listing.name == name;
    });
    if (found != listings.end() && found->usable) return static_cast<int>(found - listings.begin());

    const auto unavailable = [&](std::string_view reason) {
        return InputError(fmt::format("device {} is not available: {}", name, reason));
    };
    if (found != listings.end()) throw unavailable(found->detail);
    if (bare || listings.front().name.find(':') == std::string::npos) {
        throw unavailable(listings.front().detail);
    }
    std::vector<std::string_view> names(listings.size());
    std::ranges::transform(listings, names.begin(), &Listing::name);
    throw unavailable(fmt::format("choose {}{}", alternatives(names), suggestion(name, names)));
}

std::vector<int> usable_among(const std::vector<Listing>& listings) {
    std::vector<int> indices;
    for (int index = 0; index < std::ssize(listings); ++index) {
        if (listings[index].usable) indices.push_back(index);
    }
    return indices;
}

std::unique_ptr<Device> open_named(const std::string& name, int threads, int place) {
    const std::string backend = name.substr(0, name.find(':'));
    if (backend == "cpu") return cpu::open(index_of(name, cpu::list()), threads);
    const auto in_turn = [&](const std::vector<Listing>& listings, const std::vector<int>& gpus) {
        return name != backend || gpus.empty() ? index_of(name, listings)
                                               : gpus[place % gpus.size()];
    };
    if (backend == "cuda") {
        const std::vector<Listing> listings = cuda::list();
        return cuda::open(in_turn(listings, usable_among(listings)));
    }
    if (backend == "opencl")
        return opencl::open(in_turn(opencl::list(), opencl::usable_gpus()), threads);
    constexpr std::array<std::string_view, 4> known{"auto", "cpu", "cuda", "opencl"};
    throw InputError(fmt::format(
        "unknown device '{}'{}; allowed are auto, cpu[:avx512|avx2|baseline], cuda[:N] and "
        "opencl[:N]",
        name, suggestion(backend, known)));
}

/// Nothing if no GPU is there, or none will start.
std::unique_ptr<Device> open_gpu(int place) {
    try {
        return open_named("cuda", 0, place);
    } catch (const Error&) {
        // OpenCL may reach the same GPU without NVRTC, or another maker's.
    }
    try {
        if (!opencl::usable_gpus().empty()) return open_named("opencl", 0, place);
    } catch (const Error&) {
        // `list` tells why.
    }
    return nullptr;
}

}  // namespace

std::unique_ptr<Device> open(const Request& request) {
    if (request.threads < 0 || request.threads > most_threads) {
        throw InputError(fmt::format("cannot run {} threads; allowed are 1 to {}", request.threads,
                                     most_threads));
    }
    if (request.name != "auto") return open_named(request.name, request.threads, request.place);
    const int threads = request.threads > 0 ? request.threads : cpu::default_threads();
    if (request.core_seconds / threads >= seconds_to_start_gpu) {
        if (auto gpu = open_gpu(request.place)) return gpu;
    }
    return open_named("cpu", threads, 0);
}

std::vector<Listing> list() {
    std::vector<Listing> all;
    for (const auto& listings : {cpu::list(), cuda::list(), opencl::list()}) {
        all.insert(all.end(), listings.begin(), listings.end());
    }
    return all;
}

}  // namespace whorl::device
