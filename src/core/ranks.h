#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/error.h"
#include "core/transport.h"

namespace whorl {

/// The processes that share a run. All must make the same calls in the same order, except for those
/// that name their partner. One rank alone needs no MPI.
///
/// A rank that fails tells the first with `fail`. The first then throws that Error from whatever it
/// is waiting for, and has to end the job.
class Ranks {
public:
    /// What goes to another rank, or comes from it.
    struct Parcel {
        int rank;
        std::span<std::byte> bytes;
    };
    using Pending = std::vector<Transport::Request>;
    using TakeText = std::function<void(std::string_view)>;

    Ranks() = default;
    explicit Ranks(Transport& transport) : transport_(&transport), self_(transport.standing()) {}
    Ranks(const Ranks&) = delete;
    Ranks& operator=(const Ranks&) = delete;

    /// It has no state, so any thread may use it.
    static Ranks& alone();

    [[nodiscard]] int rank() const { return self_.rank; }
    [[nodiscard]] int count() const { return self_.count; }
    [[nodiscard]] bool is_first() const { return self_.rank == 0; }
    [[nodiscard]] bool is_alone() const { return self_.count == 1; }
    [[nodiscard]] int node() const { return self_.node; }
    [[nodiscard]] int on_node() const { return self_.on_node; }
    [[nodiscard]] bool takes_cuda_memory() const { return self_.takes_cuda_memory; }
    [[nodiscard]] double waiting_seconds() const { return waiting_seconds_; }

    struct HaloCount {
        HaloCount operator+(const HaloCount& more) const {
            return {messages + more.messages, bytes + more.bytes};
        }

        std::int64_t messages = 0, bytes = 0;
    };
    /// Of all that this rank has sent, by MPI or through shared memory.
    [[nodiscard]] const HaloCount& halos_sent() const { return halos_sent_; }
    void count_halo(std::size_t bytes) {
        halos_sent_ = halos_sent_ + HaloCount{1, static_cast<std::int64_t>(bytes)};
    }

    /// It is called again and again in a wait. Time for which it returns true is not waiting.
    void pass_time_with(std::function<bool()> pastime) { pastime_ = std::move(pastime); }

    /// Where the part of `rank` begins, if so many things are shared out evenly.
    [[nodiscard]] std::int64_t share_start(std::int64_t things, int rank) const {
        return things / count() * rank + things % count() * rank / count();
    }

    /// The ranks from `count` on drop out of all but `meet`. Returns whether this one stays.
    bool narrow(int count);
    void meet();
    /// Returns when all ranks that stayed have come to it.
    void synchronise() { static_cast<void>(sum(0)); }
    /// Returns only on the first rank. The others stay for that one to end them.
    void fail(const Error& error);
    [[nodiscard]] bool has_failed() const { return has_failed_; }

    /// Halos have their own channel, so other messages may pass them.
    [[nodiscard]] Pending post_halos(std::span<const Parcel> out, std::span<const Parcel> in);
    void wait(Pending& pending);

    /// Every rank gets all values combined, in the order of the ranks.
    template <class T, class Combine>
    [[nodiscard]] T reduce(T value, Combine combine);
    template <class T>
    [[nodiscard]] T sum(const T& value) {
        return reduce(value, std::plus<T>());
    }
    template <class T>
    [[nodiscard]] T greatest(const T& value) {
        return reduce(value, [](const T& a, const T& b) { return a < b ? b : a; });
    }

    /// Of the ranks before this one.
    [[nodiscard]] std::int64_t sum_before(std::int64_t value);

    /// A plain value, or a vector or a string of them.
    template <class T>
    [[nodiscard]] T broadcast(T value, int from = 0);
    /// `out` has a vector for each rank, and so has the result.
    template <class T>
    [[nodiscard]] std::vector<std::vector<T>> trade(std::vector<std::vector<T>> out);
    /// The first rank gets a vector from each, and the others empty ones.
    template <class T>
    [[nodiscard]] std::vector<std::vector<T>> gather(std::vector<T> own);
    /// Every rank gets all values, in the order of the ranks.
    template <class T>
    [[nodiscard]] std::vector<T> pool(std::vector<T> own);

    /// Each value goes to the rank that `place_of` gives it. They arrive in the order of the ranks.
    template <class T, class PlaceOf>
    [[nodiscard]] std::vector<T> deal(std::vector<T> own, const PlaceOf& place_of);

    /// Each rank in turn does its `work` on the `state` that the one before has left, and all end
    /// with the last one's. So a sum or a random stream is that of one process, to the bit.
    template <class State, class Work>
    void relay(State& state, const Work& work);
    /// All ranks `write` at once, and the first `take`s their texts one rank after another.
    void funnel(const std::function<void(const TakeText&)>& write, const TakeText& take);

private:
    template <class T>
    static std::span<std::byte> bytes_of(std::span<T> values) {
        static_assert(std::is_trivially_copyable_v<T>);
        return std::as_writable_bytes(values);
    }

    Pending post(int tag, std::span<const Parcel> out, std::span<const Parcel> in);
    void pass(std::span<const Parcel> out, std::span<const Parcel> in);
    void wait(Transport::Request request);
    void broadcast_bytes(std::span<std::byte> bytes, int from);
    void heed_notices();

    Transport* transport_ = nullptr;
    Transport::Standing self_;
    std::function<bool()> pastime_ = [] { return false; };
    double waiting_seconds_ = 0;
    HaloCount halos_sent_;
    bool has_failed_ = false;
};

template <class T, class Combine>
T Ranks::reduce(T value, Combine combine) {
    static_assert(std::is_trivially_copyable_v<T>);
    if (is_alone()) return value;
    const auto apply = [](const void* earlier, void* later, const void* context) {
        T& result = *static_cast<T*>(later);
        result = (*static_cast<const Combine*>(context))(*static_cast<const T*>(earlier), result);
    };
    wait(transport_->reduce(&value, sizeof value, apply, &combine));
    return value;
}

template <class T>
T Ranks::broadcast(T value, int from) {
    if constexpr (std::is_trivially_copyable_v<T>) {
        broadcast_bytes(bytes_of(std::span(&value, 1)), from);
    } else {
        value.resize(broadcast(value.size(), from));
        broadcast_bytes(bytes_of(std::span(value)), from);
    }
    return value;
}

template <class T>
std::vector<std::vector<T>> Ranks::trade(std::vector<std::vector<T>> out) {
    if (is_alone()) return out;
    std::vector<std::uint64_t> sent(count());
    std::vector<std::uint64_t> coming(count());
    for (int other = 0; other < count(); ++other) sent[other] = out[other].size();
    wait(transport_->swap(sent.data(), coming.data(), sizeof(std::uint64_t)));

    std::vector<std::vector<T>> in(count());
    std::vector<Parcel> leaving;
    std::vector<Parcel> arriving;
    for (int other = 0; other < count(); ++other) {
        if (other == rank()) continue;
        in[other].resize(coming[other]);
        leaving.push_back({other, bytes_of(std::span(out[other]))});
        arriving.push_back({other, bytes_of(std::span(in[other]))});
    }
    pass(leaving, arriving);
    in[rank()] = std::move(out[rank()]);
    return in;
}

template <class T>
std::vector<std::vector<T>> Ranks::gather(std::vector<T> own) {
    std::vector<std::vector<T>> out(count());
    out.front() = std::move(own);
    return trade(std::move(out));
}

/// The parts one after another.
template <class T>
std::vector<T> joined(std::vector<std::vector<T>> parts) {
    std::vector<T> all;
    for (std::vector<T>& part : parts) {
        if (all.empty()) {
            all = std::move(part);
        } else {
            all.insert(all.end(), part.begin(), part.end());
        }
        part = std::vector<T>();
    }
    return all;
}

template <class T>
std::vector<T> Ranks::pool(std::vector<T> own) {
    return broadcast(joined(gather(std::move(own))));
}

template <class T, class PlaceOf>
std::vector<T> Ranks::deal(std::vector<T> own, const PlaceOf& place_of) {
    if (is_alone()) return own;
    std::vector<std::vector<T>> out(count());
    for (const T& value : std::exchange(own, {})) out[place_of(value)].push_back(value);
    return joined(trade(std::move(out)));
}

template <class State, class Work>
void Ranks::relay(State& state, const Work& work) {
    const std::span<std::byte> bytes = bytes_of(std::span(&state, 1));
    if (!is_first()) pass({}, std::vector<Parcel>{{rank() - 1, bytes}});
    work();
    if (rank() + 1 < count()) pass(std::vector<Parcel>{{rank() + 1, bytes}}, {});
    broadcast_bytes(bytes, count() - 1);
}

}  // namespace whorl
