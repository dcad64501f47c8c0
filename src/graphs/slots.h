#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "graphs/id_table.h"
#include "graphs/input.h"

namespace whorl::graphs {

/// Gives the ids of a table their slots, from any thread.
///
/// An integer from 0 up to `dense_end` is its own slot. That range grows with the ids for as long
/// as they stay small beside the file. The first id that does not closes it, and the slots after
/// it go to the ids of a hash table.
class Slots {
public:
    /// `first_ids` are those of the first rows, with -1 for a name. `bytes` is the file's size.
    Slots(const Input& input, std::vector<std::int64_t> first_ids,
          std::optional<std::uint64_t> bytes);

    [[nodiscard]] std::uint64_t dense_end() const { return dense_end_; }
    [[nodiscard]] std::uint64_t count() const { return dense_end_ + table_.size(); }

    /// Whether `id`, met at `offset`, is its own slot. The answer for an id never changes.
    bool admits(std::int64_t id, std::uint64_t offset);
    /// For ids that are not.
    void look_up(std::span<const Id> ids, std::span<std::uint64_t> slots);
    /// For a new thread to `mark` in.
    std::size_t take_lane() { return lanes_taken_++ % marks_.size(); }
    /// Notes that both ends of each edge occur.
    void mark(std::span<const Edge> edges, std::size_t lane);

    /// Ends the reading. `take` gets the edges that join the spellings of one integer.
    std::unique_ptr<const Vertices> finish(bool are_named, const TakeEdges& take);

private:
    /// A lane's bit for each slot. One bitmap for all threads would have them fight for its cache
    /// lines.
    struct alignas(128) Marks {
        std::mutex mutex;
        std::vector<std::uint64_t> bits;
    };

    [[nodiscard]] std::uint64_t ceiling(std::uint64_t offset) const;
    void extend_past(std::uint64_t id);

    const Input& input_;
    std::optional<std::uint64_t> bytes_;
    std::mutex range_mutex_;
    std::atomic<std::uint64_t> dense_end_ = 0;
    std::atomic<bool> is_closed_ = false;
    std::array<Marks, 16> marks_;
    std::atomic<std::size_t> lanes_taken_ = 0;
    IdTable table_;
};

}  // namespace whorl::graphs
