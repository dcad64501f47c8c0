// Friends-of-friends by flood fill through a k-d tree, from which each point is taken once found.
#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <vector>

#include "components/point_array.h"
#include "components/point_cloud.h"

namespace whorl::components {
namespace {

class PointTree {
public:
    using Place = std::array<double, 3>;

    struct Entry {
        Place place{};
        Vertex row = 0;
    };

    PointTree(const PointCloud& cloud, double link_length)
        : period_(cloud.space.period),
          link_squared_(link_length * link_length),
          entries_(cloud.count) {
        const int dimensions = cloud.space.dimensions;
        for (std::size_t row = 0; row < cloud.count; ++row) {
            entries_[row].row = static_cast<Vertex>(row);
            for (int axis = 0; axis < dimensions; ++axis) {
                double x = cloud.rows[row * dimensions + axis];
                if (period_[axis] > 0) x = std::fmod(x, period_[axis]);
                entries_[row].place[axis] = x < 0 ? x + period_[axis] : x;
            }
        }
        while (first_leaf_ * leaf_size < cloud.count) first_leaf_ *= 2;
        nodes_.resize(2 * first_leaf_);
        nodes_[root].remaining = cloud.count;
        for (std::size_t node = root; node < nodes_.size(); ++node) bound_and_split(node);
    }

    [[nodiscard]] bool is_empty() const { return nodes_[root].remaining == 0; }

    [[nodiscard]] Place any_place() const {
        std::size_t node = root;
        while (node < first_leaf_) node = 2 * node + (nodes_[2 * node].remaining > 0 ? 0 : 1);
        return entries_[nodes_[node].first].place;
    }

    void take_friends(Place centre, std::vector<Entry>& taken) {
        pending_.assign(1, root);
        while (!pending_.empty()) {
            const std::size_t number = pending_.back();
            pending_.pop_back();
            const Node& node = nodes_[number];
            if (node.remaining == 0 || !reaches(centre, node.low, node.high)) continue;
            if (number < first_leaf_) {
                pending_.push_back(2 * number);
                pending_.push_back(2 * number + 1);
                continue;
            }
            for (std::size_t k = node.first + node.remaining; k-- > node.first;) {
                if (!reaches(centre, entries_[k].place, entries_[k].place)) continue;
                taken.push_back(entries_[k]);
                entries_[k] = entries_[node.first + node.remaining - 1];
                for (std::size_t above = number; above >= root; above /= 2)
                    --nodes_[above].remaining;
            }
        }
    }

private:
    /// The children of node n are 2n and 2n + 1.
    struct Node {
        Place low{}, high{};
        std::size_t first = 0;
        std::size_t remaining = 0;
    };

    static constexpr std::size_t root = 1;
    static constexpr std::size_t leaf_size = 16;

    void bound_and_split(std::size_t number) {
        Node& node = nodes_[number];
        if (node.remaining == 0) return;
        const std::span<Entry> own = std::span(entries_).subspan(node.first, node.remaining);
        node.low = node.high = own.front().place;
        int widest = 0;
        for (int axis = 0; axis < 3; ++axis) {
            for (const Entry& entry : own) {
                node.low[axis] = std::min(node.low[axis], entry.place[axis]);
                node.high[axis] = std::max(node.high[axis], entry.place[axis]);
            }
            if (node.high[axis] - node.low[axis] > node.high[widest] - node.low[widest])
                widest = axis;
        }
        if (number >= first_leaf_) return;
        const std::size_t half = own.size() / 2;
        std::ranges::nth_element(own, own.begin() + std::ssize(own) / 2, {},
                                 [&](const Entry& entry) { return entry.place[widest]; });
        nodes_[2 * number] = {.first = node.first, .remaining = half};
        nodes_[2 * number + 1] = {.first = node.first + half, .remaining = own.size() - half};
    }

    /// Whether the nearest image of a box is within the link length.
    [[nodiscard]] bool reaches(const Place& centre, const Place& low, const Place& high) const {
        double sum = 0;
        for (int axis = 0; axis < 3; ++axis) {
            const double to_low = low[axis] - centre[axis];
            const double from_high = centre[axis] - high[axis];
            double gap = std::max(std::max(to_low, from_high), 0.0);
            if (period_[axis] > 0) gap = std::min(gap, period_[axis] + std::min(to_low, from_high));
            sum += gap * gap;
        }
        return sum <= link_squared_;
    }

    Place period_;
    double link_squared_;
    std::vector<Entry> entries_;
    std::vector<Node> nodes_;
    std::size_t first_leaf_ = root;
    std::vector<std::size_t> pending_;
};

}  // namespace

std::vector<Vertex> search_points(const io::Array& points, const PointRule& rule) {
    PointTree tree(check_points(points, rule), rule.link_length);
    std::vector<Vertex> labels(points.shape[0]);
    std::vector<PointTree::Entry> group;
    while (!tree.is_empty()) {
        group.clear();
        tree.take_friends(tree.any_place(), group);
        // NOLINTNEXTLINE(modernize-loop-convert): the group grows meanwhile
        for (std::size_t k = 0; k < group.size(); ++k) tree.take_friends(group[k].place, group);
        const Vertex first = std::ranges::min(group, {}, &PointTree::Entry::row).row;
        for (const PointTree::Entry& entry : group) labels[entry.row] = first;
    }
    return labels;
}

}  // namespace whorl::components
