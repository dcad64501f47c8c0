#include "graphs/vertices.h"

#include <algorithm>
#include <bit>
#include <deque>
#include <utility>

#include "device/cpu/team.h"
#include "graphs/batch.h"
#include "graphs/id_table.h"
#include "graphs/numbers.h"

namespace whorl::graphs {
namespace {

/// Those whose slots follow their ids, which are integers.
class OrderedVertices : public Vertices {
public:
    explicit OrderedVertices(std::size_t slots) : slots_(slots) {}

    [[nodiscard]] std::size_t slots() const final { return slots_; }
    [[nodiscard]] bool in_slot_order() const final { return true; }
    [[nodiscard]] bool have_aliases() const final { return false; }
    [[nodiscard]] bool are_named() const final { return false; }

private:
    std::size_t slots_;
};

class NumberedVertices final : public OrderedVertices {
public:
    NumberedVertices(std::size_t count, Vertex first_id)
        : OrderedVertices(count), first_id_(first_id) {}

    [[nodiscard]] std::size_t count() const override { return slots(); }
    [[nodiscard]] Vertex vertex_in(Vertex slot) const override { return slot; }
    void append_id(Vertex vertex, std::string& text) const override {
        text += std::to_string(vertex + first_id_);
    }

private:
    Vertex first_id_;
};

class MarkedVertices final : public OrderedVertices {
public:
    MarkedVertices(std::vector<std::uint64_t> bits, std::size_t slots)
        : OrderedVertices(slots), bits_(std::move(bits)), before_(bits_.size() + 1) {
        for (std::size_t k = 0; k < bits_.size(); ++k) {
            before_[k + 1] = before_[k] + std::popcount(bits_[k]);
        }
    }

    [[nodiscard]] std::size_t count() const override { return before_.back(); }

    [[nodiscard]] Vertex vertex_in(Vertex slot) const override {
        const std::uint64_t word = bits_[slot / 64];
        const std::uint64_t bit = std::uint64_t{1} << slot % 64;
        return (word & bit) == 0 ? no_vertex : before_[slot / 64] + std::popcount(word & (bit - 1));
    }

    void append_id(Vertex vertex, std::string& text) const override {
        const std::size_t k = std::ranges::upper_bound(before_, vertex) - before_.begin() - 1;
        std::uint64_t word = bits_[k];
        for (Vertex passed = before_[k]; passed < vertex; ++passed) word &= word - 1;
        text += std::to_string(64 * k + std::countr_zero(word));
    }

private:
    std::vector<std::uint64_t> bits_;
    std::vector<Vertex> before_;  ///< how many vertices the words before each hold
};

/// An id as it is sorted. The key settles most comparisons without a look at the text.
struct RankedId {
    /// An integer, or the extreme that it lies beyond; of a name, the first eight bytes.
    std::int64_t key;
    const char* letters;
    std::uint32_t length;  ///< 0 if the key is all
    Vertex slot;

    [[nodiscard]] std::string_view text() const { return {letters, length}; }
};

class SortedVertices final : public Vertices {
public:
    SortedVertices(std::span<const std::uint64_t> bits, std::size_t dense_end, IdTable& table,
                   bool are_named)
        : are_named_(are_named), slots_(dense_end + table.size()) {
        std::size_t used = 0;
        for (const std::uint64_t word : bits) used += std::popcount(word);
        ids_.reserve(used);
        for (Vertex slot = 0; slot < dense_end; ++slot) {
            if ((bits[slot / 64] >> slot % 64 & 1) != 0) add({.integer = slot, .text = {}}, slot);
        }
        texts_ = table.drain(
            [&](const Id& id, Vertex number) { add(id, static_cast<Vertex>(dense_end + number)); });
    }

    /// Each thread sorts a part, and then the parts are merged in pairs.
    void sort(int threads) {
        const auto precedes = [this](const RankedId& a, const RankedId& b) {
            if (a.key != b.key) return a.key < b.key;
            return are_named_ ? a.text() < b.text() : is_smaller_integer(a.text(), b.text());
        };
        const int parts = ids_.size() < 10'000 ? 1 : threads;
        const auto start = [&](int part) {
            return ids_.begin() + std::ssize(ids_) * std::min(part, parts) / parts;
        };
        device::cpu::Team team(threads);
        team.run(parts, [&](int part) { std::sort(start(part), start(part + 1), precedes); });
        for (int merged = 1; merged < parts; merged *= 2) {
            team.run((parts + merged - 1) / (2 * merged), [&](int pair) {
                const int first = 2 * merged * pair;
                std::inplace_merge(start(first), start(first + merged), start(first + 2 * merged),
                                   precedes);
            });
        }
    }

    void assign_vertices(const TakeEdges& take) {
        Batch aliases([&](std::span<const Edge> edges) { take(edges, slots_); });
        vertex_in_.assign(slots_, no_vertex);
        std::size_t count = 0;
        for (const RankedId id : ids_) {
            if (count > 0 && ids_[count - 1].key == id.key && ids_[count - 1].text() == id.text()) {
                aliases.add(ids_[count - 1].slot, id.slot);
            } else {
                ids_[count++] = id;
            }
            vertex_in_[id.slot] = static_cast<Vertex>(count - 1);
        }
        aliases.flush();
        have_aliases_ = count < ids_.size();
        ids_.resize(count);
    }

    [[nodiscard]] std::size_t count() const override { return ids_.size(); }
    [[nodiscard]] std::size_t slots() const override { return slots_; }
    [[nodiscard]] bool in_slot_order() const override { return false; }
    [[nodiscard]] bool have_aliases() const override { return have_aliases_; }
    [[nodiscard]] Vertex vertex_in(Vertex slot) const override { return vertex_in_[slot]; }
    [[nodiscard]] bool are_named() const override { return are_named_; }

    void append_id(Vertex vertex, std::string& text) const override {
        const RankedId& id = ids_[vertex];
        if (id.length == 0) {
            text += std::to_string(id.key);
        } else {
            text += id.text();
        }
    }

private:
    void add(const Id& id, Vertex slot) {
        if (are_named_) {
            const std::string_view name =
                id.text.empty() ? kept(std::to_string(id.integer)) : id.text;
            push(key_of_name(name), name, slot);
        } else if (id.text.empty()) {
            push(id.integer, {}, slot);
        } else {
            std::string digits = canonical_integer(id.text).value_or("");
            if (const auto value = plain_integer(digits)) {
                push(*value, {}, slot);
            } else {
                const std::int64_t extreme = digits.starts_with('-') ? INT64_MIN : INT64_MAX;
                push(extreme, digits == id.text ? id.text : kept(std::move(digits)), slot);
            }
        }
    }

    static std::int64_t key_of_name(std::string_view name) {
        std::uint64_t key = 0;
        for (std::size_t k = 0; k < 8; ++k) {
            key = key << 8 | (k < name.size() ? static_cast<unsigned char>(name[k]) : 0U);
        }
        return static_cast<std::int64_t>(key ^ std::uint64_t{1} << 63);
    }

    void push(std::int64_t key, std::string_view text, Vertex slot) {
        ids_.push_back({key, text.data(), static_cast<std::uint32_t>(text.size()), slot});
    }

    std::string_view kept(std::string text) { return spelled_.emplace_back(std::move(text)); }

    bool are_named_;
    bool have_aliases_ = false;
    std::size_t slots_;
    std::vector<RankedId> ids_;
    std::vector<Vertex> vertex_in_;
    // What the ids point into.
    std::vector<std::vector<char>> texts_;
    std::deque<std::string> spelled_;
};

}  // namespace

std::unique_ptr<const Vertices> numbered_vertices(std::size_t count, Vertex first_id) {
    return std::make_unique<NumberedVertices>(count, first_id);
}

std::unique_ptr<const Vertices> marked_vertices(std::vector<std::uint64_t> bits,
                                                std::size_t slots) {
    return std::make_unique<MarkedVertices>(std::move(bits), slots);
}

std::unique_ptr<const Vertices> sorted_vertices(std::span<const std::uint64_t> bits,
                                                std::size_t dense_end, IdTable& table,
                                                bool are_named, int threads,
                                                const TakeEdges& take) {
    auto vertices = std::make_unique<SortedVertices>(bits, dense_end, table, are_named);
    vertices->sort(threads);
    vertices->assign_vertices(take);
    return vertices;
}

}  // namespace whorl::graphs
