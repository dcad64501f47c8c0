// The connected components of a graph, a mask or points. Like `run`, this prints nothing, installs
// no signal handler and never exits.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "whorl/error.h"
#include "whorl/graph.h"
#include "whorl/incremental.h"
#include "whorl/run.h"

namespace whorl {

/// The options of `whorl label`. Members will be added, so set them by name. One that does not
/// apply to the kind of input is an error.
struct LabelOptions {
    std::filesystem::path input;  ///< `-` for the standard input
    std::string format;           ///< `--as`; if empty, the file tells
    bool stream = false;          ///< the input has batches of insertions and queries
    std::string algorithm;        ///< for a graph or a stream; if empty, the default

    // For tables. A column is given by its number from 1, or by its name in the header.
    std::optional<bool> header;        ///< whether the first row names the columns
    std::vector<std::string> columns;  ///< the two with the ids; if empty, the first two
    std::string weight;                ///< the column that the limits test; if empty, the third
    std::optional<double> min_weight;
    std::optional<double> max_weight;

    // For masks and points.
    std::string dataset;                ///< in an HDF5 file that has several
    std::string periodic;               ///< `all`, or axes from 0 such as `0,2`
    int connectivity = 0;               ///< of a mask: 4, 8, 6, 18 or 26; 0 for faces only
    bool binary = false;                ///< all values but 0 join, not just equal ones
    std::optional<double> threshold;    ///< the values above it join
    std::optional<double> link_length;  ///< the array holds points, and those this near join
    std::vector<double> box;            ///< of the points: one size, or one for each axis

    std::optional<std::uint64_t> min_size;      ///< drops the components with fewer members
    std::optional<std::uint64_t> keep_largest;  ///< and all but so many; a tie keeps the first
    bool verify = false;                        ///< a mismatch throws Error `verify_failed`

    std::string device = "auto";
    int threads = 0;  ///< 0 for all the cores that the process may use

    std::filesystem::path out = ".";           ///< the folder for all output; created
    std::vector<std::filesystem::path> saves;  ///< `.npy`, `.csv`, `.txt` or `.png`
    std::filesystem::path forest;
    std::filesystem::path largest_edges;
    std::filesystem::path regions;
    bool return_labels = true;  ///< false spares the copy of a mask's labels

    // The callbacks may run on any of the threads that do the work.

    /// If set, takes a stream's batches as they are answered, and the JSON goes without them.
    std::function<void(std::span<const BatchAnswers>)> answer;
    /// Takes one line, without a newline.
    std::function<void(std::string_view)> warn = [](std::string_view) {};
    /// Asked now and then. True throws Error `stopped`.
    std::function<bool()> stop = [] { return false; };
};

/// The counts are of the components that were kept.
struct LabelResult {
    std::uint64_t components = 0;
    std::uint64_t largest = 0;
    std::map<std::uint64_t, std::uint64_t> size_histogram;  ///< how many have each size

    /// As in a saved `.npy`. A vertex or a point has the smallest of its component, or `no_vertex`
    /// if that was dropped. A mask has 0, or from 1 in the order of the components' first cells.
    std::vector<std::uint32_t> labels;
    std::vector<std::int64_t> shape;  ///< of the labels, in C order

    std::string device;  ///< where the work was done
    RunResult::Seconds seconds;
    Speed speed;
    std::string summary;  ///< for people, in whole lines
    std::string json;     ///< as `--json` prints it
};

/// Throws Error. After an InputError no file has been written.
LabelResult label(const LabelOptions& options);

/// Each vertex's label is the smallest vertex of its component. Throws InputError unless the ends
/// of all edges are below `vertices`.
std::vector<Vertex> label_edges(std::size_t vertices, std::span<const Edge> edges,
                                const GraphOptions& options = {});

}  // namespace whorl
