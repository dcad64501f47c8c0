#include "io/stl.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "core/text.h"
#include "io/lines.h"

namespace whorl::io {
namespace {

constexpr std::size_t stl_title_bytes = 80, stl_header_bytes = 84, stl_record_bytes = 50;

void add_triangle(Stl& stl, const Stl::Corners& corners) {
    double squared_area = 0;
    double squared_size = 0;
    const auto edge = [&](int to, int axis) {
        return corners[to][axis % 3] - corners[0][axis % 3];
    };
    for (int axis = 0; axis < 3; ++axis) {
        squared_area +=
            std::pow(edge(1, axis) * edge(2, axis + 1) - edge(2, axis) * edge(1, axis + 1), 2);
        squared_size += std::pow(edge(1, axis), 2) + std::pow(edge(2, axis), 2);
    }
    // Below that, rounding decides where its normal points.
    if (squared_area > 1e-20 * squared_size * squared_size) return stl.triangles.push_back(corners);
    ++stl.without_area;
}

bool is_coordinate(double x) { return std::abs(x) < 1e30; }

Stl read_binary_stl(Source& source) {
    static_assert(std::endian::native == std::endian::little);
    const auto refuse = [&](const std::string& cause) {
        throw InputError(fmt::format("{}: {}", source.name(), cause));
    };
    std::array<char, stl_header_bytes> header{};
    if (source.read(header) < header.size())
        refuse("it ends within the header of a binary STL file");
    std::uint32_t count = 0;
    std::memcpy(&count, &header[stl_title_bytes], sizeof count);
    if (count > most_triangles) {
        refuse(fmt::format("as a binary STL file it would have {} triangles; the limit is {}",
                           count, most_triangles));
    }
    Stl stl;
    std::array<char, stl_record_bytes> record{};
    for (std::uint32_t n = 0; n < count; ++n) {
        if (source.read(record) < record.size()) {
            refuse(fmt::format("it is cut short: its header announces {} triangles, and it has {}",
                               count, n));
        }
        std::array<std::array<float, 3>, 4> rows{};
        std::memcpy(&rows, record.data(), sizeof rows);
        Stl::Corners corners{};
        for (int k = 0; k < 3; ++k) {
            std::ranges::copy(rows[k + 1], corners[k].begin());
            if (!std::ranges::all_of(corners[k], is_coordinate))
                refuse(fmt::format("a corner of triangle {} is not finite", n + 1));
        }
        add_triangle(stl, corners);
    }
    // Some programs end the file with a few bytes of their own.
    if (source.read(record) == record.size())
        refuse(fmt::format("it goes on after the {} triangles that its header announces", count));
    return stl;
}

/// The words of a text, in lower case.
class StlWords {
public:
    explicit StlWords(Source& source) : lines_(source) {}

    /// Empty after the last.
    std::string_view next() {
        while ((rest_ = trimmed(rest_)).empty()) {
            const auto line = lines_.next();
            if (!line) return {};
            rest_ = line_ = lower_case(*line);
        }
        const std::string_view word = rest_.substr(0, rest_.find_first_of(" \t"));
        rest_.remove_prefix(word.size());
        return word;
    }

    /// A name may have blanks. It ends with its line, or before one of these words.
    void skip_name() {
        rest_.remove_prefix(
            std::min({rest_.size(), rest_.find(" facet normal "), rest_.find(" endsolid")}));
    }

    [[noreturn]] void refuse(std::string_view word, std::string_view wanted) const {
        if (word.empty())
            lines_.refuse(fmt::format("the file is cut short: {} should follow", wanted));
        lines_.refuse(fmt::format("'{:.40}' stands where an STL file has {}", word, wanted));
    }

    void expect(std::string_view wanted) {
        if (const auto word = next(); word != wanted) refuse(word, fmt::format("'{}'", wanted));
    }

    double coordinate() {
        const std::string_view word = next();
        const auto number = parse_real(word);
        if (!number || !is_coordinate(*number)) refuse(word, "a finite number, such as -1.5e-3");
        return *number;
    }

    [[nodiscard]] const Lines& lines() const { return lines_; }

private:
    Lines lines_;
    std::string line_;
    std::string_view rest_;
};

Stl::Corners read_facet(StlWords& words) {
    words.expect("normal");
    for (int axis = 0; axis < 3; ++axis) words.next();
    words.expect("outer");
    words.expect("loop");
    Stl::Corners corners{};
    for (auto& corner : corners) {
        words.expect("vertex");
        for (double& x : corner) x = words.coordinate();
    }
    words.expect("endloop");
    words.expect("endfacet");
    return corners;
}

Stl read_text_stl(Source& source) {
    Stl stl;
    StlWords words(source);
    for (std::string_view word = words.next(); !word.empty(); word = words.next()) {
        if (!word.starts_with("solid")) words.refuse(word, "'solid'");
        words.skip_name();
        while ((word = words.next()) == "facet") {
            if (stl.triangles.size() + stl.without_area == most_triangles)
                words.lines().refuse(
                    fmt::format("there may be {} triangles at most", most_triangles));
            add_triangle(stl, read_facet(words));
        }
        if (!word.starts_with("endsolid")) words.refuse(word, "'facet' or 'endsolid'");
        words.skip_name();
    }
    return stl;
}

}  // namespace

Stl read_stl(const std::filesystem::path& path) {
    Source source(path);
    // A binary file may begin with `solid` too, but the highest byte of its count is 0.
    const std::string_view start = source.peek(stl_header_bytes);
    const bool is_wide_text = start.starts_with("\xff\xfe") || start.starts_with("\xfe\xff");
    const bool is_binary = start.find('\0') != std::string_view::npos && !is_wide_text;
    Stl stl = is_binary ? read_binary_stl(source) : read_text_stl(source);
    if (stl.triangles.empty())
        throw InputError(source.name() + ": it has no triangle with an area");
    return stl;
}

}  // namespace whorl::io
