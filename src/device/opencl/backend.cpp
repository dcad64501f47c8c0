#include "device/opencl/backend.h"

#include <CL/cl_ext.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "core/error.h"
#include "device/host.h"
#include "device/opencl/api.h"
#include "device/opencl/program.h"
#include "device/opencl/queue.h"

namespace whorl::device::opencl {
namespace {

bool is_cpu(cl_device_id device) {
    return (device_info<cl_device_type>(device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) != 0;
}

/// A simulator claims to be of every type.
bool is_gpu(cl_device_id device) {
    const auto type = device_info<cl_device_type>(device, CL_DEVICE_TYPE);
    return (type & CL_DEVICE_TYPE_GPU) != 0 && !is_cpu(device);
}

/// Empty if nothing keeps Whorl from using the device.
std::string_view obstacle(cl_device_id device) {
    if (!has_extension(device, "cl_khr_fp64")) return "has no double precision";
    if (device_info<cl_bool>(device, CL_DEVICE_AVAILABLE) == CL_FALSE) return "is not available";
    if (device_info<cl_bool>(device, CL_DEVICE_COMPILER_AVAILABLE) == CL_FALSE) {
        return "has no compiler";
    }
    return {};
}

std::vector<cl_device_id> all_devices() {
    cl_uint count = 0;
    const cl_int status = clGetPlatformIDs(0, nullptr, &count);
    if (status != CL_PLATFORM_NOT_FOUND_KHR) check(status, "clGetPlatformIDs");
    if (count == 0) throw InputError("no OpenCL platform is installed");
    std::vector<cl_platform_id> platforms(count);
    check(clGetPlatformIDs(count, platforms.data(), nullptr), "clGetPlatformIDs");

    std::vector<cl_device_id> devices;
    for (cl_platform_id platform : platforms) {
        // A platform whose hardware is absent fails in many ways, and must not hide the others.
        if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count) != CL_SUCCESS)
            continue;
        if (count == 0) continue;
        const std::size_t first = devices.size();
        devices.resize(first + count);
        check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, &devices[first], nullptr),
              "clGetDeviceIDs");
    }
    if (devices.empty()) throw InputError("no OpenCL platform has a device");
    std::stable_partition(devices.begin(), devices.end(), is_gpu);
    return devices;
}

/// So many cores of a CPU; the whole device if it is no CPU, has no more, or cannot be divided.
cl_device_id part_of(cl_device_id device, int threads) {
    const auto units = device_info<cl_uint>(device, CL_DEVICE_MAX_COMPUTE_UNITS);
    if (!is_cpu(device) || threads == 0 || std::cmp_greater_equal(threads, units)) return device;
    const std::array<cl_device_partition_property, 4> counts{
        CL_DEVICE_PARTITION_BY_COUNTS, threads, CL_DEVICE_PARTITION_BY_COUNTS_LIST_END, 0};
    // Never released: PoCL's threads still read a part after its last command has finished.
    cl_device_id part = nullptr;
    return clCreateSubDevices(device, counts.data(), 1, &part, nullptr) == CL_SUCCESS ? part
                                                                                      : device;
}

std::string title_of(cl_device_id device) {
    return fmt::format("{} on {}", device_info<std::string>(device, CL_DEVICE_NAME),
                       platform_info(device, CL_PLATFORM_NAME));
}

Properties properties_of(cl_device_id device, int index) {
    return {.backend = Backend::opencl,
            .description = fmt::format("opencl:{} {}", index, title_of(device)),
            .units = static_cast<int>(device_info<cl_uint>(device, CL_DEVICE_MAX_COMPUTE_UNITS)),
            .lanes = 1,
            .largest_group =
                static_cast<int>(device_info<std::size_t>(device, CL_DEVICE_MAX_WORK_GROUP_SIZE)),
            .group_memory = device_info<cl_ulong>(device, CL_DEVICE_LOCAL_MEM_SIZE),
            .large_group_memory = device_info<cl_ulong>(device, CL_DEVICE_LOCAL_MEM_SIZE),
            .largest_allocation = device_info<cl_ulong>(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
            .cache_bytes = device_info<cl_ulong>(device, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE),
            .driver = device_info<std::string>(device, CL_DRIVER_VERSION)};
}

class ClDevice final : public Device {
public:
    ClDevice(cl_device_id device, int index)
        : device_(device), properties_(properties_of(device_, index)), queue_(device_) {}

    [[nodiscard]] const Properties& properties() const override { return properties_; }

    /// OpenCL does not tell what other processes hold of a GPU.
    [[nodiscard]] std::size_t available_bytes() const override {
        const auto total = device_info<cl_ulong>(device_, CL_DEVICE_GLOBAL_MEM_SIZE);
        const std::size_t unused = total - std::min<cl_ulong>(total, queue_.allocated_bytes());
        return is_cpu(device_) ? std::min(unused, host::available_bytes()) : unused;
    }

    std::unique_ptr<Memory> allocate(std::size_t bytes) override { return queue_.allocate(bytes); }
    std::unique_ptr<Memory> allocate_mail(std::size_t bytes,
                                          bool /*mpi_takes_cuda_memory*/) override {
        return queue_.allocate(bytes, CL_MEM_ALLOC_HOST_PTR);
    }

    std::shared_ptr<Program> build(const Module& module, const BuildOptions& options) override {
        return build_program(module, options, queue_);
    }

    void finish() override { queue_.finish(); }
    double time(const std::function<void()>& work) override { return queue_.time(work); }

private:
    cl_device_id device_;
    Properties properties_;
    Queue queue_;
};

Listing listing_of(cl_device_id device, std::size_t index) {
    const auto memory = device_info<cl_ulong>(device, CL_DEVICE_GLOBAL_MEM_SIZE);
    const std::string_view trouble = obstacle(device);
    return {fmt::format("opencl:{}", index), trouble.empty(),
            fmt::format("{}, {:.1f} GB{}{}", title_of(device), static_cast<double>(memory) / 1e9,
                        trouble.empty() ? "" : ", but it ", trouble)};
}

}  // namespace

std::vector<Listing> list() {
    try {
        std::vector<Listing> listings;
        for (cl_device_id device : all_devices()) {
            listings.push_back(listing_of(device, listings.size()));
        }
        return listings;
    } catch (const Error& error) {
        return {{"opencl", false, error.what()}};
    }
}

std::vector<int> usable_gpus() try {
    std::vector<int> indices;
    for (int index = 0; cl_device_id device : all_devices()) {
        if (is_gpu(device) && obstacle(device).empty()) indices.push_back(index);
        ++index;
    }
    return indices;
} catch (const Error&) {
    return {};  // `list` tells why
}

std::unique_ptr<Device> open(int index, int threads) {
    return std::make_unique<ClDevice>(part_of(all_devices().at(index), threads), index);
}

}  // namespace whorl::device::opencl
