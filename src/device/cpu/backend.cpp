#include "device/cpu/backend.h"

#include <fmt/format.h>

#include <array>
#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>

#include "device/contract.h"
#include "device/cpu/compiler.h"
#include "device/cpu/crew.h"
#include "device/cpu/memory.h"
#include "device/cpu/shared.h"
#include "device/cpu/team.h"
#include "device/host.h"

namespace whorl::device::cpu {
namespace {

struct InstructionSet {
    std::string_view name;
    std::string_view title;
    int lanes;
    const CpuKernel* Module::*kernels;
    std::string_view flags;  ///< of the compiler
    bool present;
};

/// What counts as present matches the flags in cmake/Kernels.cmake.
std::array<InstructionSet, 3> instruction_sets() {
#ifdef __x86_64__
    const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                      __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
    const bool avx512 = WHORL_AVX512 != 0 && avx2 && __builtin_cpu_supports("avx512f") &&
                        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl") &&
                        __builtin_cpu_supports("avx512bw");
#else
    const bool avx2 = false;
    const bool avx512 = false;
#endif
    return {{{"avx512", "AVX-512", 8, &Module::avx512, WHORL_AVX512_FLAGS, avx512},
             {"avx2", "AVX2", 4, &Module::avx2, WHORL_AVX2_FLAGS, avx2},
             {"baseline", "baseline", 2, &Module::baseline, "", true}}};
}

std::string describe(const InstructionSet& set, int threads) {
    static const std::string processor = host::processor_name();
    if (!set.present)
        return fmt::format("{} has no {}, or this build lacks it", processor, set.title);
    return fmt::format("{}, {}, {} thread{}", processor, set.title, threads,
                       threads == 1 ? "" : "s");
}

class CpuLauncher final : public Launcher {
public:
    CpuLauncher(const CpuKernel& kernel, Team& team) : kernel_(kernel), team_(team) {}

    void launch(int groups, std::span<const Argument> arguments) override {
        const auto values = addresses(arguments);
        const auto run_group = [&](int group) { kernel_.run(values.data(), group, groups); };
        team_.run(groups, std::cref(run_group));  // by reference, so that nothing is allocated
    }

    [[nodiscard]] int resident_groups() const override { return team_.threads(); }

private:
    const CpuKernel& kernel_;
    Team& team_;
};

class CpuProgram final : public Program {
public:
    CpuProgram(const Module& module, const CpuKernel* kernels, Team& team)
        : module_(module), kernels_(kernels), team_(team) {}

    std::unique_ptr<Launcher> find(std::string_view name,
                                   const std::type_info& signature) override {
        check_signature(module_, name, signature);
        return std::make_unique<CpuLauncher>(kernel_named(kernels_, name), team_);
    }

private:
    const Module& module_;
    const CpuKernel* kernels_;
    Team& team_;
};

class CpuDevice final : public Device {
public:
    CpuDevice(const InstructionSet& set, int threads)
        : properties_{.backend = Backend::cpu,
                      .description = "cpu " + describe(set, threads),
                      .units = threads,
                      .lanes = set.lanes,
                      .largest_group = 1,
                      .group_memory = group_memory,
                      .large_group_memory = group_memory,
                      .largest_allocation = SIZE_MAX,
                      .cache_bytes = host::cache_bytes(),
                      .driver = "C++ " __VERSION__},
          kernels_(set.kernels),
          compiler_(set.flags),
          team_(threads) {}

    [[nodiscard]] const Properties& properties() const override { return properties_; }
    [[nodiscard]] std::size_t available_bytes() const override { return host::available_bytes(); }

    std::unique_ptr<Memory> allocate(std::size_t bytes) override {
        return map_memory(bytes, team_);
    }

    SharedMemory allocate_shared(std::size_t bytes) override {
        return allocate_shared_pages(bytes);
    }
    SharedMemory open_shared(const Ticket& ticket) override { return open_shared_pages(ticket); }

    Ticket crew_ticket() override { return crew_.emplace(team_).ticket(); }
    void join_crew(std::span<const Ticket> tickets, int place) override {
        if (crew_) properties_.crew = crew_->join(tickets, place);
    }
    bool make_way() override { return crew_ && crew_->lend_core(); }

    std::shared_ptr<Program> build(const Module& module, const BuildOptions& /*unused*/) override {
        return std::make_shared<CpuProgram>(
            module, module.is_written() ? compiler_.kernels_of(module) : module.*kernels_, team_);
    }

    void finish() override {}  // a launch returns when it has run

    double time(const std::function<void()>& work) override {
        const auto start = std::chrono::steady_clock::now();
        work();
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    }

private:
    Properties properties_;
    const CpuKernel* Module::*kernels_;
    Compiler compiler_;
    Team team_;
    std::optional<Crew> crew_;
};

}  // namespace

std::vector<Listing> list() {
    const int threads = default_threads();
    std::vector<Listing> listings;
    for (const InstructionSet& set : instruction_sets()) {
        listings.push_back({fmt::format("cpu:{}", set.name), set.present, describe(set, threads)});
    }
    return listings;
}

std::unique_ptr<Device> open(int index, int threads) {
    return std::make_unique<CpuDevice>(instruction_sets().at(index),
                                       threads > 0 ? threads : default_threads());
}

}  // namespace whorl::device::cpu
