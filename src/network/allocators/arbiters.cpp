#include "network/allocators/arbiters.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

namespace whorl::network {
namespace {

constexpr std::size_t deepest_tree = 4;

/// The memory holds how far each client has moved. At first the highest comes first.
int matrix_rank(const std::uint16_t* memory, int size, int client) {
    return static_cast<std::uint16_t>(size - 1 - client + memory[client]);
}

void matrix_serve(std::uint16_t* memory, int size, int client) {
    const int rank = matrix_rank(memory, size, client);
    for (int other = 0; other < size; ++other) {
        if (matrix_rank(memory, size, other) > rank) --memory[other];
    }
    memory[client] = client;
}

}  // namespace

ArbiterTree::ArbiterTree(Value name) : name_(std::move(name)) {
    constexpr std::array<std::string_view, 3> names{"round_robin", "matrix", "tree"};
    Value::Call call = name_.call();
    while (names[call.name.one_of(names)] == "tree") {
        const std::vector<Value> parts = name_.part('{' + call.argument.text() + '}').items();
        if (parts.size() != 2) name_.refuse("a tree reads tree(groups,arbiter)");
        if (groups_.size() == deepest_tree)
            name_.refuse(fmt::format("trees nest {} deep at most", deepest_tree));
        groups_.push_back(parts[0].integer(1));
        call = parts[1].call();
    }
    static_cast<void>(call.parameters(0));
    is_matrix_ = call.name.text() == "matrix";
}

template <class Visit>
std::size_t ArbiterTree::descend(int size, int client, const Visit& visit) const {
    // Each tree splits every arbiter in two levels.
    std::array<int, 1U << deepest_tree> widths{size};
    std::size_t levels = 1;
    for (const int groups : groups_) {
        for (std::size_t level = levels; level-- > 0;) {
            if (widths[level] % groups != 0) {
                name_.refuse(fmt::format("{} groups do not divide an arbiter's {} clients", groups,
                                         widths[level]));
            }
            widths[2 * level + 1] = widths[level] / groups;
            widths[2 * level] = groups;
        }
        levels *= 2;
    }
    std::size_t offset = 0;
    int below = size;
    for (const int width : std::span(widths).first(levels)) {
        const std::size_t each = is_matrix_ ? width : 1;
        visit(offset + client / below * each, width, client % below / (below / width));
        offset += size / below * each;
        below /= width;
    }
    return offset;
}

std::size_t ArbiterTree::memory_size(int size) const {
    return size == 0
               ? 0
               : descend(size, 0, [](std::size_t /*offset*/, int /*width*/, int /*branch*/) {});
}

int ArbiterTree::rank(const std::uint16_t* memory, int size, int client) const {
    if (groups_.empty() && is_matrix_) return matrix_rank(memory, size, client);
    int rank = 0;
    descend(size, client, [&](std::size_t offset, int width, int branch) {
        rank = rank * width + (is_matrix_ ? matrix_rank(memory + offset, width, branch)
                                          : turns_until(branch, memory[offset], width));
    });
    return rank;
}

void ArbiterTree::serve_if(bool has_won, std::uint16_t* memory, int size, int client) const {
    if (!has_won) return;
    descend(size, client, [&](std::size_t offset, int width, int branch) {
        is_matrix_ ? matrix_serve(memory + offset, width, branch)
                   : RoundRobin::serve_if(true, memory + offset, width, branch);
    });
}

int ArbiterTree::first_of(const std::uint16_t* memory, int size, int first_column,
                          std::uint64_t columns) const {
    Claim best = no_claim;
    for_each_bit(columns, first_column, [&](int column) {
        best = std::min(best, claim_of(0, rank(memory, size, column), column));
    });
    return client_of(best);
}

}  // namespace whorl::network
