#include "device/cuda/backend.h"

#include <fmt/format.h>

#include <array>
#include <bit>
#include <optional>
#include <string>
#include <utility>

#include "core/error.h"
#include "device/contract.h"
#include "device/cuda/compiler.h"
#include "device/cuda/driver.h"
#include "device/cuda/memory.h"
#include "device/turns.h"

namespace whorl::device::cuda {
namespace {

/// 12040 for CUDA 12.4.
int driver_version() {
    int version = 0;
    call(&Driver::version, &version);
    return version;
}

/// What can be asked of a GPU without the cost of a context.
class Gpu {
public:
    explicit Gpu(int index) { call(&Driver::device, &handle_, index); }

    [[nodiscard]] CUdevice handle() const { return handle_; }

    [[nodiscard]] int attribute(CUdevice_attribute which) const {
        int value = 0;
        call(&Driver::device_attribute, &value, which, handle_);
        return value;
    }

    [[nodiscard]] std::string name() const {
        constexpr int longest = 255;
        std::array<char, longest + 1> text{};
        call(&Driver::device_name, text.data(), longest, handle_);
        return text.data();
    }

    [[nodiscard]] std::size_t memory() const {
        std::size_t bytes = 0;
        call(&Driver::device_memory, &bytes, handle_);
        return bytes;
    }

    [[nodiscard]] Turns::GpuName uuid() const {
        CUuuid uuid{};
        call(&Driver::device_uuid, &uuid, handle_);
        return std::bit_cast<Turns::GpuName>(uuid);
    }

    /// Under NVIDIA's MPS, of which drivers before CUDA 12.3 do not tell.
    [[nodiscard]] bool runs_processes_at_once() const {
        constexpr int mps_enabled = 133;
        return driver_version() >= 12030 &&
               attribute(static_cast<CUdevice_attribute>(mps_enabled)) != 0;
    }

    [[nodiscard]] Target target() const {
        return {.architecture = 10 * attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
                                attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR),
                .driver_major = driver_version() / 1000};
    }

private:
    CUdevice handle_ = 0;
};

/// In the calling thread's context, where a multiprocessor runs `resident_items` of it at once.
Usage usage_of(CUfunction function, int resident_items) {
    const auto attribute = [&](CUfunction_attribute which) {
        int value = 0;
        call(&Driver::function_attribute, &value, which, function);
        return value;
    };
    CUdevice gpu = 0;
    int places = 0;
    call(&Driver::current_device, &gpu);
    call(&Driver::device_attribute, &places, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR,
         gpu);
    return {.registers = attribute(CU_FUNC_ATTRIBUTE_NUM_REGS),
            .spilled_bytes = attribute(CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES),
            .occupancy = static_cast<double>(resident_items) / places};
}

class CudaProgram final : public Program, public std::enable_shared_from_this<CudaProgram> {
public:
    CudaProgram(const Module& module, const std::string& cubin, const BuildOptions& options,
                int units, const Queue& queue, std::optional<Turns>& turns)
        : module_(module),
          group_size_(options.group_size),
          large_array_bytes_(static_cast<int>(options.large_array_bytes)),
          units_(units),
          queue_(queue),
          turns_(turns) {
        const auto lock = queue_.undisturbed();
        queue_.enter();
        call(&Driver::load_module, &loaded_, cubin.data());
    }

    CudaProgram(const CudaProgram&) = delete;
    CudaProgram& operator=(const CudaProgram&) = delete;

    ~CudaProgram() override {
        queue_.drain();
        driver().unload_module.function(loaded_);
    }

    std::unique_ptr<Launcher> find(std::string_view name,
                                   const std::type_info& signature) override {
        const auto lock = queue_.undisturbed();
        check_signature(module_, name, signature);
        return std::make_unique<CudaLauncher>(shared_from_this(), name);
    }

private:
    class CudaLauncher final : public Launcher {
    public:
        CudaLauncher(std::shared_ptr<const CudaProgram> program, std::string_view name)
            : program_(std::move(program)), name_(name) {
            program_->queue_.enter();
            call(&Driver::find_function, &function_, program_->loaded_, name_.c_str());
            call(&Driver::set_function_attribute, function_,
                 CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, program_->large_array_bytes_);
            call(&Driver::blocks_per_multiprocessor, &groups_per_unit_, function_,
                 program_->group_size_, program_->large_array_bytes_);
        }

        void launch(int groups, std::span<const Argument> arguments) override {
            auto values = addresses(arguments);
            if (program_->turns_) program_->turns_->take();
            program_->queue_.enter();
            // The driver only reads the arguments, and has copied them when it returns.
            const CUresult status = driver().launch.function(
                function_, groups, 1, 1, program_->group_size_, 1, 1, program_->large_array_bytes_,
                program_->queue_.stream(), const_cast<void**>(values.data()), nullptr);
            if (status != CUDA_SUCCESS) fail(driver(), status, fmt::format("launching {}", name_));
        }

        [[nodiscard]] int resident_groups() const override {
            return groups_per_unit_ * program_->units_;
        }

        [[nodiscard]] Usage usage() const override {
            program_->queue_.enter();
            return usage_of(function_, groups_per_unit_ * program_->group_size_);
        }

    private:
        std::shared_ptr<const CudaProgram> program_;
        std::string name_;
        CUfunction function_ = nullptr;
        int groups_per_unit_ = 0;
    };

    const Module& module_;
    int group_size_;
    int large_array_bytes_;
    int units_;
    const Queue& queue_;
    std::optional<Turns>& turns_;
    CUmodule loaded_ = nullptr;
};

Owned<CUevent> make_event(const Queue& queue) {
    queue.enter();
    CUevent event = nullptr;
    call(&Driver::create_event, &event, CU_EVENT_DEFAULT);
    return {event, driver().destroy_event.function};
}

Properties properties_of(const Gpu& gpu, int index) {
    const auto bytes = [&](CUdevice_attribute which) {
        return static_cast<std::size_t>(gpu.attribute(which));
    };
    return {.backend = Backend::cuda,
            .description = fmt::format("cuda:{} {}", index, gpu.name()),
            .units = gpu.attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
            .lanes = 1,
            .largest_group = gpu.attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
            .group_memory = bytes(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK),
            .large_group_memory = bytes(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN),
            .largest_allocation = gpu.memory(),
            .cache_bytes = bytes(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE),
            .driver = fmt::format("CUDA {}.{}, {}", driver_version() / 1000,
                                  driver_version() % 1000 / 10, compiler_name(gpu.target())),
            .ordinal = index};
}

class CudaDevice final : public Device {
public:
    explicit CudaDevice(int index)
        : gpu_(index),
          properties_(properties_of(gpu_, index)),
          queue_(gpu_.handle()),
          start_(make_event(queue_)),
          stop_(make_event(queue_)) {}

    [[nodiscard]] const Properties& properties() const override { return properties_; }

    [[nodiscard]] std::size_t available_bytes() const override {
        std::size_t free = 0;
        std::size_t total = 0;
        queue_.enter();
        call(&Driver::free_and_total_memory, &free, &total);
        return free;
    }

    std::unique_ptr<Memory> allocate(std::size_t bytes) override {
        const auto lock = queue_.undisturbed();
        return allocate_memory(bytes, queue_);
    }

    std::unique_ptr<Memory> allocate_mail(std::size_t bytes, bool mpi_takes_cuda_memory) override {
        const auto lock = queue_.undisturbed();
        return (mpi_takes_cuda_memory ? allocate_memory : allocate_pinned)(bytes, queue_);
    }

    SharedMemory allocate_shared(std::size_t bytes) override {
        return export_memory(bytes, queue_);
    }
    SharedMemory open_shared(const Ticket& ticket) override {
        return import_memory(ticket, queue_);
    }

    Ticket crew_ticket() override {
        return gpu_.runs_processes_at_once() ? Ticket{} : turns_.emplace(gpu_.uuid()).ticket();
    }
    void join_crew(std::span<const Ticket> tickets, int place) override {
        if (turns_) turns_->join(tickets, place);
    }
    bool make_way() override {
        if (turns_) turns_->pass();
        return false;
    }

    std::shared_ptr<Program> build(const Module& module, const BuildOptions& options) override {
        return std::make_shared<CudaProgram>(module, cached_cubin(module, options, gpu_.target()),
                                             options, properties_.units, queue_, turns_);
    }

    void finish() override {
        make_way();  // The next in turn can queue its launches meanwhile.
        queue_.finish();
    }

    void finish_all() override {
        queue_.enter();
        call(&Driver::wait_for_context);
    }

    double time(const std::function<void()>& work) override {
        const auto lock = queue_.undisturbed();
        record(start_);
        work();
        record(stop_);
        queue_.finish();
        float milliseconds = 0;
        call(&Driver::milliseconds_between, &milliseconds, start_.get(), stop_.get());
        return 1e-3 * milliseconds;
    }

private:
    void record(const Owned<CUevent>& event) {
        queue_.enter();
        call(&Driver::record_event, event.get(), queue_.stream());
    }

    Gpu gpu_;
    Properties properties_;
    Queue queue_;
    Owned<CUevent> start_;
    Owned<CUevent> stop_;
    std::optional<Turns> turns_;
};

Listing listing_of(int index) {
    const Gpu gpu(index);
    const Target target = gpu.target();
    Listing listing{fmt::format("cuda:{}", index), false,
                    fmt::format("{}, sm_{}, {:.1f} GB", gpu.name(), target.architecture,
                                static_cast<double>(gpu.memory()) / 1e9)};
    try {
        listing.detail += ", " + compiler_name(target);
        listing.usable = true;
    } catch (const Error& error) {
        listing.detail += fmt::format(", but {}", error.what());
    }
    return listing;
}

}  // namespace

std::vector<Listing> list() {
    try {
        int count = 0;
        call(&Driver::device_count, &count);
        if (count == 0) return {{"cuda", false, "the NVIDIA driver finds no GPU"}};
        std::vector<Listing> listings(count);
        for (int index = 0; index < count; ++index) listings[index] = listing_of(index);
        return listings;
    } catch (const Error& error) {
        return {{"cuda", false, error.what()}};
    }
}

std::unique_ptr<Device> open(int index) { return std::make_unique<CudaDevice>(index); }

}  // namespace whorl::device::cuda
