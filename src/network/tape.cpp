#include "network/tape.h"

#include <fmt/format.h>

#include "core/resumable.h"

namespace whorl::network {

void Tape::write(std::int64_t number) {
    auto rest = static_cast<std::uint64_t>(number) << 1 ^ static_cast<std::uint64_t>(number >> 63);
    do {
        word_ |= (rest < 128 ? rest : rest % 128 + 128) << bits_;
        rest /= 128;
        bits_ += 8;
        if (bits_ < word_bits) continue;
        words_.push_back(static_cast<double>(std::exchange(word_, 0)));
        bits_ = 0;
    } while (rest != 0);
}

std::int64_t Tape::read() {
    std::uint64_t folded = 0;
    for (int shift = 0; shift < 64; shift += 7) {
        if (bits_ == 0) {
            if (words_read_ == words_.size()) throw InputError(name_ + " is too short");
            word_ = static_cast<std::uint64_t>(words_[words_read_++]);
            bits_ = word_bits;
        }
        const std::uint64_t byte = std::exchange(word_, word_ >> 8) % 256;
        bits_ -= 8;
        folded |= byte % 128 << shift;
        if (byte < 128) break;
    }
    return static_cast<std::int64_t>(folded >> 1 ^ -(folded & 1));
}

std::vector<double> Tape::close() && {
    words_.push_back(static_cast<double>(word_));
    return std::move(words_);
}

Tape& Tapes::operator[](const std::string& name) {
    const auto [place, is_new] = tapes_.try_emplace(name);
    if (is_new && recall_) {
        place->second = Tape(recall_->rows(name, 0, recall_->row_count(name)).values,
                             fmt::format("{}: the table {}", recall_->path().string(), name));
    }
    return place->second;
}

void Tapes::move_into(Memento& memento) && {
    for (auto& [name, tape] : tapes_) memento.tables[name].values = std::move(tape).close();
}

}  // namespace whorl::network
