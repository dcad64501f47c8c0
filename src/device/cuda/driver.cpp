#include "device/cuda/driver.h"

#include <fmt/format.h>

#include "core/error.h"

namespace whorl::device::cuda {
namespace {

Driver start_driver() {
    void* library = load_library("libcuda.so.1");
    if (library == nullptr) throw InputError(fmt::format("no NVIDIA driver ({})", dlerror()));
    const Driver api{library};
    const CUresult status = api.init.function(0);
    if (status != CUDA_SUCCESS) fail(api, status, api.init.name);
    return api;
}

}  // namespace

const Driver& driver() {
    static const Driver api = start_driver();
    return api;
}

void fail(const Driver& api, CUresult status, std::string_view what) {
    const char* name = nullptr;
    const char* text = nullptr;
    const bool known = api.error_name.function(status, &name) == CUDA_SUCCESS &&
                       api.error_text.function(status, &text) == CUDA_SUCCESS;
    throw Error(status == CUDA_ERROR_OUT_OF_MEMORY ? "no_memory" : "device_failed",
                known ? fmt::format("{}: {} ({})", what, name, text)
                      : fmt::format("{}: CUDA error {}", what, static_cast<int>(status)));
}

Queue::Queue(CUdevice device)
    : context_(nullptr,
               [device](CUcontext /*unused*/) { driver().release_context.function(device); }),
      stream_(nullptr, driver().destroy_stream.function) {
    CUcontext context = nullptr;
    call(&Driver::retain_context, &context, device);
    context_.reset(context);
    enter();
    CUstream stream = nullptr;
    call(&Driver::create_stream, &stream, CU_STREAM_NON_BLOCKING);
    stream_.reset(stream);
}

void Queue::finish() const {
    enter();
    call(&Driver::wait_for_stream, stream());
}

void Queue::drain() const noexcept {
    driver().set_context.function(context_.get());
    driver().wait_for_stream.function(stream());
}

}  // namespace whorl::device::cuda
