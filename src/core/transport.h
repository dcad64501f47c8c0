// What a plug-in for an MPI library implements. Only plain data crosses this interface, and no
// exception: MPI ends the job itself if one of its calls fails.
#pragma once

#include <cstddef>

namespace whorl {

/// Raise it with every change to this file.
inline constexpr int transport_version = 1;

class Transport {
public:
    using Request = int;
    /// Puts the result in `later`, which comes from higher ranks than `earlier`.
    using Combine = void (*)(const void* earlier, void* later, const void* context);

    struct Standing {
        int rank = 0, count = 1;
        int node = 0;     ///< the lowest rank on this machine
        int on_node = 1;  ///< how many it has
        bool takes_cuda_memory = false;
    };

    virtual ~Transport() = default;
    [[nodiscard]] virtual Standing standing() const = 0;
    /// The first line of its name and version.
    [[nodiscard]] virtual const char* library() const = 0;

    // None of these waits. Messages between two ranks arrive in their order, and a size is an int.
    virtual Request send(int to, int tag, const void* bytes, int size) = 0;
    virtual Request receive(int from, int tag, void* bytes, int size) = 0;
    virtual Request broadcast(int from, void* bytes, int size) = 0;
    /// One at a time.
    virtual Request reduce(void* bytes, int size, Combine combine, const void* context) = 0;
    /// `size` bytes go to each rank, and as many come from each.
    virtual Request swap(const void* out, void* in, int size) = 0;
    /// Ends when all ranks have come to it, those that `narrow` has left out too.
    virtual Request meet() = 0;
    /// Once it has said yes, the request is gone.
    virtual bool is_done(Request request) = 0;

    /// From now on only the first `count` ranks take part in the calls above.
    virtual void narrow(int count) = 0;

    /// To rank 0, whatever that is waiting for.
    virtual void send_notice(const char* text, int size) = 0;
    /// Returns the size of the notice that it has put in `text`, or 0.
    virtual int take_notice(char* text, int room) = 0;

    virtual void close() = 0;
    /// Ends every rank.
    virtual void abort(int exit_status) = 0;
};

}  // namespace whorl

/// The plug-in's one symbol. It starts MPI. Null if the plug-in is for another `transport_version`.
extern "C" whorl::Transport* whorl_open_transport(int version);
