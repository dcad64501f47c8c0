// The bulk of a checkpoint: millions of small whole numbers, at a byte or two each.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <ranges>
#include <string>
#include <utility>
#include <vector>

namespace whorl {
class Archive;
class Recall;
struct Memento;
}  // namespace whorl

namespace whorl::network {

/// Writes whole numbers or reads them back, so that a type lists its members only once:
///
///     void keep(Tape& tape) { tape(low, high); }
///
/// Their order is part of the checkpoints' format, and their types are not. What a later version
/// adds goes on a tape of its own.
///
/// As 64 bits with a sign, n becomes 2n, or -2n - 1 if it is negative. That takes a byte for each
/// seven bits, the lowest first and with 128 added to all but the last. Six bytes make a double.
class Tape {
public:
    Tape() = default;
    /// To be read. `name` is for messages.
    Tape(std::vector<double> words, std::string name)
        : words_(std::move(words)), name_(std::move(name)), is_reading_(true) {}

    [[nodiscard]] bool is_reading() const { return is_reading_; }

    /// A range must have its length already.
    template <class... Values>
    void operator()(Values&&... values) {
        (keep(values), ...);
    }

    /// Writes `value` and returns it, or returns what is read in its place.
    template <class Number>
    Number pass(Number value) {
        if (is_reading_) return static_cast<Number>(read());
        write(static_cast<std::int64_t>(value));
        return value;
    }

    /// A vector and its length.
    template <class Item>
    void keep_list(std::vector<Item>& items) {
        items.resize(pass(items.size()));
        keep(items);
    }

    /// Of one that has been written.
    [[nodiscard]] std::vector<double> close() &&;

private:
    static constexpr int word_bits = 48;

    template <class Value>
    void keep(Value& value) {
        if constexpr (requires { value.keep(*this); }) {
            value.keep(*this);
        } else if constexpr (std::ranges::range<Value>) {
            for (auto& item : value) keep(item);
        } else {
            value = pass(value);
        }
    }

    void write(std::int64_t number);
    std::int64_t read();

    std::vector<double> words_;
    std::string name_;
    bool is_reading_ = false;
    std::size_t words_read_ = 0;
    std::uint64_t word_ = 0;
    int bits_ = 0;  ///< in `word_`
};

/// Those of one checkpoint, each a table of one column.
class Tapes {
public:
    Tapes() = default;
    explicit Tapes(const Recall& recall) : recall_(&recall) {}

    Tape& operator[](const std::string& name);
    void move_into(Memento& memento) &&;

private:
    const Recall* recall_ = nullptr;
    std::map<std::string, Tape> tapes_;
};

}  // namespace whorl::network
