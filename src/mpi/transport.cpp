// The only code that sees MPI, whose libraries differ in their binary interface.
#include "core/transport.h"

#include <mpi.h>
#if defined(OPEN_MPI) && __has_include(<mpi-ext.h>)
#include <mpi-ext.h>
#endif

#include <array>
#include <cstring>
#include <map>
#include <vector>

namespace whorl {
namespace {

bool library_takes_cuda_memory() {
#if defined(MPIX_CUDA_AWARE_SUPPORT) || defined(MPIX_GPU_SUPPORT_CUDA)
    return MPIX_Query_cuda_support() == 1;
#else
    return false;
#endif
}

/// MPI gives an operation no context of its own.
struct Reduction {
    Transport::Combine combine;
    const void* context;
} reduction;

// NOLINTNEXTLINE(readability-non-const-parameter): MPI prescribes the signature
void apply_reduction(void* earlier, void* later, int* count, MPI_Datatype* /*type*/) {
    if (*count > 0) reduction.combine(earlier, later, reduction.context);
}

class MpiTransport final : public Transport {
public:
    MpiTransport() {
        int provided = 0;
        MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
        MPI_Comm_dup(MPI_COMM_WORLD, &working_);
        MPI_Op_create(apply_reduction, 0, &operation_);
        MPI_Comm_rank(MPI_COMM_WORLD, &standing_.rank);
        MPI_Comm_size(MPI_COMM_WORLD, &standing_.count);
        standing_.takes_cuda_memory = library_takes_cuda_memory();

        MPI_Comm node = MPI_COMM_NULL;
        MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
        MPI_Allreduce(&standing_.rank, &standing_.node, 1, MPI_INT, MPI_MIN, node);
        MPI_Comm_size(node, &standing_.on_node);
        MPI_Comm_free(&node);

        int length = 0;
        MPI_Get_library_version(library_.data(), &length);
        library_[std::strcspn(library_.data(), ",\n")] = '\0';
    }

    [[nodiscard]] Standing standing() const override { return standing_; }
    [[nodiscard]] const char* library() const override { return library_.data(); }

    Request send(int to, int tag, const void* bytes, int size) override {
        return begin(MPI_Isend, bytes, size, MPI_BYTE, to, tag, working_);
    }

    Request receive(int from, int tag, void* bytes, int size) override {
        return begin(MPI_Irecv, bytes, size, MPI_BYTE, from, tag, working_);
    }

    Request broadcast(int from, void* bytes, int size) override {
        return begin(MPI_Ibcast, bytes, size, MPI_BYTE, from, working_);
    }

    Request reduce(void* bytes, int size, Combine combine, const void* context) override {
        reduction = {combine, context};
        return begin(MPI_Iallreduce, MPI_IN_PLACE, bytes, 1, record_of(size), operation_, working_);
    }

    Request swap(const void* out, void* in, int size) override {
        return begin(MPI_Ialltoall, out, size, MPI_BYTE, in, size, MPI_BYTE, working_);
    }

    Request meet() override { return begin(MPI_Ibarrier, MPI_COMM_WORLD); }

    bool is_done(Request request) override {
        int done = 0;
        MPI_Test(&requests_[request], &done, MPI_STATUS_IGNORE);
        if (done != 0) unused_.push_back(request);
        return done != 0;
    }

    void narrow(int count) override {
        if (standing_.rank >= count) return;
        MPI_Group all = MPI_GROUP_NULL;
        MPI_Group first = MPI_GROUP_NULL;
        int range[1][3] = {{0, count - 1, 1}};  // NOLINT(modernize-avoid-c-arrays): MPI's type
        MPI_Comm_group(MPI_COMM_WORLD, &all);
        MPI_Group_range_incl(all, 1, range, &first);
        MPI_Comm_create_group(MPI_COMM_WORLD, first, 0, &working_);
        MPI_Group_free(&first);
        MPI_Group_free(&all);
    }

    void send_notice(const char* text, int size) override {
        begin(MPI_Isend, text, size, MPI_CHAR, 0, notice_tag, MPI_COMM_WORLD);
    }

    int take_notice(char* text, int room) override {
        int size = 0;
        MPI_Status status;
        MPI_Iprobe(MPI_ANY_SOURCE, notice_tag, MPI_COMM_WORLD, &size, &status);
        if (size == 0) return 0;
        MPI_Recv(text, room, MPI_CHAR, status.MPI_SOURCE, notice_tag, MPI_COMM_WORLD, &status);
        MPI_Get_count(&status, MPI_CHAR, &size);
        return size;
    }

    void close() override {
        for (auto& [size, type] : records_) MPI_Type_free(&type);
        MPI_Op_free(&operation_);
        MPI_Finalize();
    }

    void abort(int exit_status) override { MPI_Abort(MPI_COMM_WORLD, exit_status); }

private:
    static constexpr int notice_tag = 1;

    template <class Call, class... Arguments>
    Request begin(Call call, Arguments... arguments) {
        if (unused_.empty()) {
            unused_.push_back(static_cast<Request>(requests_.size()));
            requests_.push_back(MPI_REQUEST_NULL);
        }
        const Request request = unused_.back();
        unused_.pop_back();
        call(arguments..., &requests_[request]);
        return request;
    }

    /// MPI would cut a run of bytes into parts, but never one value.
    MPI_Datatype record_of(int size) {
        const auto [place, is_new] = records_.try_emplace(size, MPI_DATATYPE_NULL);
        if (is_new) {
            MPI_Type_contiguous(size, MPI_BYTE, &place->second);
            MPI_Type_commit(&place->second);
        }
        return place->second;
    }

    Standing standing_;
    std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> library_{};
    MPI_Comm working_ = MPI_COMM_NULL;
    MPI_Op operation_ = MPI_OP_NULL;
    std::map<int, MPI_Datatype> records_;
    std::vector<MPI_Request> requests_;
    std::vector<Request> unused_;
};

}  // namespace
}  // namespace whorl

whorl::Transport* whorl_open_transport(int version) {
    if (version != whorl::transport_version) return nullptr;
    static whorl::MpiTransport transport;
    return &transport;
}
