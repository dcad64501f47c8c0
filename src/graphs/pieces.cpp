#include "graphs/pieces.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

#include "device/cpu/team.h"
#include "graphs/fields.h"
#include "graphs/scan.h"

namespace whorl::graphs {
namespace {

std::uint64_t count_newlines(std::string_view text) {
    // Sums of single bytes let the compiler use whole vectors.
    constexpr std::size_t stretch = 240;
    std::uint64_t count = 0;
    for (; text.size() >= stretch; text.remove_prefix(stretch)) {
        std::uint8_t some = 0;
        for (std::size_t at = 0; at < stretch; ++at) some += text[at] == '\n' ? 1 : 0;
        count += some;
    }
    return count + std::ranges::count(text, '\n');
}

/// Lets numbered threads through one by one.
class Turnstile {
public:
    template <typename Step>
    void pass(std::uint64_t number, Step step) {
        const auto ticket = static_cast<std::uint32_t>(number);
        for (std::uint32_t now = turn_; now != ticket; now = turn_) turn_.wait(now);
        step();
        turn_ = ticket + 1;
        turn_.notify_all();
    }

private:
    std::atomic<std::uint32_t> turn_ = 0;
};

/// A stretch of the file as it was read, with room before it for the end of the one before.
struct Chunk {
    std::size_t room = 4096;
    std::vector<char> buffer;
    std::size_t size = 0;
    std::uint64_t newlines = 0;
    bool has_quote = false;

    char* data() { return buffer.data() + room; }
    std::string_view view() { return {data(), size}; }

    /// Returns where the whole starts.
    char* prepend(std::string_view front) {
        if (front.size() > room) {
            buffer.insert(buffer.begin(), front.size() - room, '\0');
            room = front.size();
        }
        front.copy(data() - front.size(), front.size());
        return data() - front.size();
    }
};

/// A file's chunks are read side by side, a stream's in turn. Then each, in turn, takes over the
/// unfinished line of the one before and leaves its own, which makes it a piece.
class Pipeline {
public:
    Pipeline(Input& input, const Cutting& cutting)
        : input_(input),
          cutting_(cutting),
          chunk_bytes_((std::max<std::size_t>(input.options().piece_bytes, 1) + 7) / 8 * 8),
          offset_(input.offset()),
          line_(input.line()) {}

    [[nodiscard]] int useful_threads() const {
        const std::uint64_t chunks = input_.source().size().value_or(UINT64_MAX) / chunk_bytes_ + 1;
        return static_cast<int>(std::min<std::uint64_t>(input_.options().threads, chunks));
    }

    /// A piece that has failed still passes the turnstiles, or those after it would wait for ever.
    void work(const std::function<std::unique_ptr<PieceReader>()>& make_reader) {
        Chunk chunk;
        std::unique_ptr<PieceReader> reader;
        while (!ended_ && failed_at_ == none) {
            const std::uint64_t number = next_++;
            Piece piece;
            const auto step = [&](const auto& action) { attempt(number, action); };
            step([&] {
                if (std::this_thread::get_id() == caller_ && input_.options().stop()) {
                    throw Error("stopped", input_.source().name() + ": stopped while reading");
                }
                if (!reader) reader = make_reader();
                chunk.buffer.resize(chunk.room + chunk_bytes_ + 1 + scan_padding);
            });
            if (input_.source().size()) {
                step([&] { fill(chunk, number); });
            } else {
                reading_.pass(number, [&] { step([&] { fill(chunk, number); }); });
            }
            step([&] { look_through(chunk); });
            joining_.pass(number, [&] { step([&] { piece = join(chunk); }); });
            step([&] { reader->survey(piece); });
            placing_.pass(number, [&] { step([&] { reader->place(piece); }); });
            step([&] { reader->read(piece); });
        }
    }

    [[nodiscard]] FileEnd finish() const {
        if (failure_) std::rethrow_exception(failure_);
        // A short file may have been typed, and editors often leave the last line open.
        if (ends_in_digit_ && offset_ > 4096) {
            input_.warn(line_ - 1,
                        "the last line has no end; if the file is truncated, its last number may "
                        "be cut short");
        }
        return {offset_, line_ - 1};
    }

private:
    static constexpr std::uint64_t none = UINT64_MAX;

    template <typename Action>
    void attempt(std::uint64_t number, const Action& action) {
        if (failed_at_ <= number) return;
        try {
            action();
        } catch (...) {
            const std::scoped_lock lock(failure_mutex_);
            if (number < failed_at_) {
                failed_at_ = number;
                failure_ = std::current_exception();
            }
        }
    }

    void fill(Chunk& chunk, std::uint64_t number) {
        io::Source& source = input_.source();
        const std::span<char> bytes(chunk.data(), chunk_bytes_);
        chunk.size = source.size() ? source.read_at(input_.offset() + number * chunk_bytes_, bytes)
                                   : source.read(bytes);
    }

    void look_through(Chunk& chunk) const {
        if (cutting_.cut == Cut::at_eight_bytes) return;
        if (input_.line_end() != '\n')
            std::replace(chunk.data(), chunk.data() + chunk.size, '\r', '\n');
        chunk.newlines = count_newlines(chunk.view());
        chunk.has_quote =
            cutting_.quoted_between != '\0' && chunk.view().find('"') != std::string_view::npos;
    }

    Piece join(Chunk& chunk) {
        if (ended_) return {};
        const bool is_last = chunk.size < chunk_bytes_;
        Piece piece;
        piece.offset = offset_ - carried_.size();
        piece.line = line_ - hide_newlines(chunk);
        offset_ += chunk.size;
        line_ += chunk.newlines;

        const std::size_t kept = is_last ? chunk.size : whole_part(chunk.view());
        if (kept == 0 && !is_last) {
            carried_ += chunk.view();
            if (carried_.size() > cutting_.longest) refuse_length(piece.line);
            return piece;
        }
        char* const start = chunk.prepend(carried_);
        std::size_t size = carried_.size() + kept;
        carried_ = chunk.view().substr(kept);
        if (is_last && cutting_.cut != Cut::at_eight_bytes && size > 0 && start[size - 1] != '\n') {
            ends_in_digit_ = start[size - 1] >= '0' && start[size - 1] <= '9';
            start[size++] = '\n';
            piece.lacked_newline = true;
            ++line_;
        }
        piece.bytes = {start, size};
        ended_ = is_last;
        return piece;
    }

    /// Returns how many of them lie in what is carried.
    std::uint64_t hide_newlines(Chunk& chunk) {
        if (cutting_.quoted_between == '\0') return 0;
        if (!chunk.has_quote && carried_.find('"') == std::string::npos) return 0;
        hide_quoted_newlines({chunk.prepend(carried_), carried_.size() + chunk.size},
                             cutting_.quoted_between);
        return std::ranges::count(carried_, hidden_newline);
    }

    [[nodiscard]] std::size_t whole_part(std::string_view bytes) const {
        if (cutting_.cut == Cut::at_eight_bytes) return bytes.size();
        return (cutting_.cut == Cut::at_lines ? bytes.rfind('\n') : bytes.find_last_of(" \t\n")) +
               1;
    }

    [[noreturn]] void refuse_length(std::uint64_t line) const {
        const bool is_quoted = carried_.find(hidden_newline) != std::string::npos;
        input_.fail(line, is_quoted
                              ? "a quote is not closed"
                              : fmt::format("this line is longer than {} bytes", cutting_.longest));
    }

    Input& input_;
    Cutting cutting_;
    std::size_t chunk_bytes_;
    std::thread::id caller_ = std::this_thread::get_id();

    std::atomic<std::uint64_t> next_ = 0;
    std::atomic<bool> ended_ = false;
    Turnstile reading_;
    Turnstile joining_;
    Turnstile placing_;

    // Of the next chunk to be joined.
    std::string carried_;
    std::uint64_t offset_;
    std::uint64_t line_;
    bool ends_in_digit_ = false;

    std::mutex failure_mutex_;
    std::atomic<std::uint64_t> failed_at_ = none;
    std::exception_ptr failure_;
};

}  // namespace

FileEnd read_pieces(Input& input, const Cutting& cutting,
                    const std::function<std::unique_ptr<PieceReader>()>& make_reader) {
    Pipeline pipeline(input, cutting);
    device::cpu::Team(input.options().threads).run(pipeline.useful_threads(), [&](int) {
        pipeline.work(make_reader);
    });
    return pipeline.finish();
}

}  // namespace whorl::graphs
