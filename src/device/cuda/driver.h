#pragma once

#include <cuda.h>

#include <functional>
#include <memory>
#include <mutex>
#include <string_view>
#include <type_traits>

#include "device/cuda/library.h"

namespace whorl::device::cuda {

/// The part of the driver's interface that Whorl uses.
struct Driver {
    void* library;

    WHORL_IMPORT(init, cuInit);
    WHORL_IMPORT(version, cuDriverGetVersion);
    WHORL_IMPORT(error_name, cuGetErrorName);
    WHORL_IMPORT(error_text, cuGetErrorString);

    WHORL_IMPORT(device_count, cuDeviceGetCount);
    WHORL_IMPORT(device, cuDeviceGet);
    WHORL_IMPORT(device_name, cuDeviceGetName);
    WHORL_IMPORT(device_attribute, cuDeviceGetAttribute);
    WHORL_IMPORT(device_memory, cuDeviceTotalMem);
    // The second version, which tells the instances of one GPU apart.
    Import<decltype(&cuDeviceGetUuid)> device_uuid{library, "cuDeviceGetUuid_v2"};
    WHORL_IMPORT(retain_context, cuDevicePrimaryCtxRetain);
    WHORL_IMPORT(release_context, cuDevicePrimaryCtxRelease);
    WHORL_IMPORT(set_context, cuCtxSetCurrent);
    WHORL_IMPORT(current_device, cuCtxGetDevice);
    WHORL_IMPORT(wait_for_context, cuCtxSynchronize);

    WHORL_IMPORT(create_stream, cuStreamCreate);
    WHORL_IMPORT(destroy_stream, cuStreamDestroy);
    WHORL_IMPORT(wait_for_stream, cuStreamSynchronize);
    WHORL_IMPORT(create_event, cuEventCreate);
    WHORL_IMPORT(destroy_event, cuEventDestroy);
    WHORL_IMPORT(record_event, cuEventRecord);
    // The first version, which has the same type: only drivers of CUDA 12.8 and on have the second.
    Import<decltype(&cuEventElapsedTime)> milliseconds_between{library, "cuEventElapsedTime"};

    WHORL_IMPORT(free_and_total_memory, cuMemGetInfo);
    WHORL_IMPORT(allocate, cuMemAlloc);
    WHORL_IMPORT(deallocate, cuMemFree);
    WHORL_IMPORT(allocate_pinned, cuMemHostAlloc);
    WHORL_IMPORT(deallocate_pinned, cuMemFreeHost);
    WHORL_IMPORT(address_of_pinned, cuMemHostGetDevicePointer);
    WHORL_IMPORT(export_memory, cuIpcGetMemHandle);
    WHORL_IMPORT(import_memory, cuIpcOpenMemHandle);
    WHORL_IMPORT(close_import, cuIpcCloseMemHandle);
    WHORL_IMPORT(fill, cuMemsetD8Async);
    WHORL_IMPORT(upload, cuMemcpyHtoDAsync);
    WHORL_IMPORT(download, cuMemcpyDtoHAsync);
    WHORL_IMPORT(copy, cuMemcpyDtoDAsync);
    WHORL_IMPORT(copy_rows, cuMemcpy2DAsync);

    WHORL_IMPORT(load_module, cuModuleLoadData);
    WHORL_IMPORT(unload_module, cuModuleUnload);
    WHORL_IMPORT(find_function, cuModuleGetFunction);
    WHORL_IMPORT(set_function_attribute, cuFuncSetAttribute);
    WHORL_IMPORT(function_attribute, cuFuncGetAttribute);
    WHORL_IMPORT(blocks_per_multiprocessor, cuOccupancyMaxActiveBlocksPerMultiprocessor);
    WHORL_IMPORT(launch, cuLaunchKernel);
};

/// Loads and starts the driver on first use. Throws Error if it is absent or finds no GPU.
const Driver& driver();

/// Throws Error `no_memory` or `device_failed`, with the driver's name for the status.
[[noreturn]] void fail(const Driver& api, CUresult status, std::string_view what);

/// Calls a function of the driver and checks its status.
template <class Pointer, class... Arguments>
void call(Import<Pointer> Driver::*member, Arguments... arguments) {
    const Driver& api = driver();
    const CUresult status = (api.*member).function(arguments...);
    if (status != CUDA_SUCCESS) fail(api, status, (api.*member).name);
}

/// Owns a handle. The status of its release is dropped: that fails only after an earlier error.
template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, CUresult (*)(Handle)>;

/// A stream in a device's primary context, which is the one that CuPy and PyTorch use too.
class Queue {
public:
    explicit Queue(CUdevice device);
    Queue(const Queue&) = delete;
    Queue& operator=(const Queue&) = delete;
    ~Queue() { drain(); }

    /// Makes the context the calling thread's own, as the driver's functions expect.
    void enter() const { call(&Driver::set_context, context_.get()); }
    [[nodiscard]] CUstream stream() const { return stream_.get(); }
    void finish() const;
    /// Enters and finishes, for destructors: an error is left for the next call to report.
    void drain() const noexcept;
    /// Held while work is timed, and while a kernel is loaded or memory allocated. Those may stall
    /// the whole context, which would count as another thread's work.
    [[nodiscard]] auto undisturbed() const { return std::unique_lock(stalling_); }

private:
    mutable std::recursive_mutex stalling_;
    std::unique_ptr<CUctx_st, std::function<void(CUcontext)>> context_;
    Owned<CUstream> stream_;
};

}  // namespace whorl::device::cuda
