// Reads a stream: `n N`, and then `+ u v` to insert, `? u v` to ask and `=` to close a batch.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "components/incremental.h"
#include "io/source.h"

namespace whorl::runner {

/// Whether a text that starts so can hardly be anything else.
bool resembles_stream(std::string_view start);

struct StreamPart {
    /// After the closed ones may come the insertions so far of a batch that goes on.
    components::Batches batches;
    std::size_t closed = 0;
};

/// Only the queries of one batch take memory beyond a fixed amount. Throws InputError with the
/// file and the line.
class StreamReader {
public:
    /// Reads up to the `n` line. `checkpoint` is called after each read, and may throw.
    StreamReader(io::Source& source, std::function<void()> checkpoint);

    [[nodiscard]] std::size_t vertices() const { return vertices_; }

    /// Valid until the next call; nothing at the end. Never waits for a pipe with a closed batch
    /// in hand.
    std::optional<StreamPart> next();

private:
    void refill();
    /// The next whole line in the buffer.
    std::optional<std::string_view> take_line();
    void read_count(std::string_view line);
    void read_operation(std::string_view line);
    [[nodiscard]] Vertex vertex_of(std::string_view word) const;
    void close_batch();
    [[noreturn]] void fail(std::string_view cause) const;

    io::Source& source_;
    std::function<void()> checkpoint_;
    std::vector<char> buffer_;
    std::string_view unread_;
    bool source_has_ended_ = false;
    bool after_return_ = false;  ///< a line feed now would end no line
    std::uint64_t line_ = 0;

    std::size_t vertices_ = 0;
    std::vector<Edge> insertions_;
    std::vector<Edge> queries_;
    std::vector<Edge> open_queries_;
    std::vector<components::Batches::End> ends_;
    bool batch_is_open_ = false;
};

}  // namespace whorl::runner
