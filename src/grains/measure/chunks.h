// How `compute chunk/atom` sorts particles into chunks.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <vector>

#include "core/archive.h"
#include "grains/model/box.h"

namespace whorl::grains {

inline constexpr std::size_t most_chunks = 1000000;

/// Bins of equal width along one coordinate.
struct Layers {
    void keep(Archive& archive) {
        archive("axis", axis)("offset", offset)("width", width)("count", count);
        archive("takes_below", takes_below)("takes_above", takes_above);
    }

    [[nodiscard]] std::optional<std::size_t> holding(double x) const;
    [[nodiscard]] double at(double layers) const { return offset + layers * width; }

    int axis = 0;
    double offset = 0, width = 1;
    std::size_t count = 1;
    bool takes_below = false, takes_above = false;  ///< into the first bin, and into the last
};

/// Chunks as they are laid out in a box. They are counted from 0, the last layers fastest.
struct Chunks {
    void keep(Archive& archive) {
        archive("types", types)("layers", layers)("rings", rings)("centre", centre);
        archive("is_reduced", is_reduced)("wraps", wraps)("cell", cell);
    }

    [[nodiscard]] std::size_t count() const;
    [[nodiscard]] std::optional<std::size_t> holding(const Particle& particle,
                                                     const Box& box) const;
    /// Those of its middle: a radius if there are rings, and one for each of the layers.
    [[nodiscard]] std::vector<double> coordinates(std::size_t chunk) const;
    [[nodiscard]] double volume(std::size_t chunk) const;

    std::size_t types = 0;  ///< if each type is a chunk
    std::vector<Layers> layers{};
    std::optional<Layers> rings{};  ///< round the axis of the layers, or else round the centre
    Triple centre{};
    bool is_reduced = false;  ///< the layers are in shares of the box
    bool wraps = false;       ///< a radius is that of the nearest image
    double cell = 0;          ///< a chunk's volume, or with rings the thickness of a layer
};

/// What the command says, with lattice units turned into lengths.
struct Chunking {
    enum class Origin { lower, center, upper, given };
    enum class Discard { no, mixed, yes };

    struct Slicing {
        void keep(Archive& archive) {
            archive("axis", axis)("from", from)("origin", origin)("width", width);
        }

        int axis = 0;
        Origin from = Origin::lower;
        double origin = 0, width = 1;
    };

    void keep(Archive& archive) {
        archive("slicings", slicings)("rings", rings)("centre", centre)("low", low)("high", high);
        archive("discard", discard)("is_reduced", is_reduced)("wraps", wraps);
        archive("is_laid_once", is_laid_once)("laid", laid);
    }

    /// The axis whose units a radius has.
    [[nodiscard]] int radial_axis() const {
        return !slicings.empty() && slicings[0].axis == 0 ? 1 : 0;
    }
    [[nodiscard]] std::size_t coordinates() const { return slicings.size() + (rings ? 1 : 0); }
    /// Throws Fault if there would be no chunk, or too many.
    [[nodiscard]] Chunks lay_out(const Box& box, int types) const;
    /// The same, unless a run has fixed them.
    [[nodiscard]] Chunks chunks(const Box& box, int types) const {
        return laid ? *laid : lay_out(box, types);
    }
    /// At the start of a run: fixes them, unless they are to follow the box.
    void settle(const Box& box, int types);

    std::vector<Slicing> slicings{};
    std::optional<Layers> rings{};
    Triple centre{};
    std::array<std::optional<double>, 3> low{}, high{};
    Discard discard = Discard::mixed;
    bool is_reduced = false, wraps = false;
    std::optional<bool> is_laid_once{};
    std::optional<Chunks> laid{};
};

}  // namespace whorl::grains
