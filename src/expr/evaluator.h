#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "core/editable.h"
#include "core/patch.h"
#include "device/kernel.h"
#include "device/written.h"
#include "expr/program.h"
#include "grid/picks.h"

namespace whorl::kernels {
extern const device::Module expr_interpreter;
}

namespace whorl::expr {

/// Finds the values of formulas on a device, where the fields lie. They have the same bits on every
/// back end and for any number of ranks. All axes are the user's.
class Evaluator {
public:
    /// `block` has the cells of this rank.
    Evaluator(device::Device& device, const Graph& graph, Space space, const Patch& block,
              Ranks& ranks);

    /// A GPU compiles a formula of its own once its cells times its instructions add up to so much.
    /// By default that is when the interpreter has taken about as long as the compiler would.
    void set_patience(double work) { patience_ = work; }

    /// The fields lie in one memory with the same strides, and have the ghosts that differences
    /// reach. One that no formula reads needs no memory. All reductions are forgotten.
    void look_at(const std::vector<Location>& fields, double time);

    /// All ranks together: finds the reductions within these formulas, which the rest needs.
    void reduce(std::span<const Id> formulas);

    /// Of a formula that is the same in all cells.
    [[nodiscard]] double number(Id formula) const;
    /// At cells of the block, counted from its corner.
    [[nodiscard]] std::vector<double> values(Id formula, const Sampling& cells);
    /// Likewise, left on the device until the next of these two.
    Location packed(Id formula, const Sampling& cells);
    /// In all cells of the block. `to` has doubles, floats, or bytes for the truth.
    void store(Id formula, const Location& to);

    [[nodiscard]] Sampling all_cells() const;

private:
    using Kernel = device::Kernel<Errand, Picks, Picks, const Instruction*, const void*,
                                  const void*, Summary*>;

    struct Spelt {
        double work = 0;
        std::optional<device::WrittenModule> module{};
        std::optional<Kernel> kernel{};
    };

    /// Returns the number of groups.
    int launch(Id formula, const Sampling& cells, int ending, const Location& to);
    const Kernel& interpreter_with(int registers);
    const Kernel& kernel_for(const Program& program, const Errand& errand, double cells);
    Summary summary_of(Id formula, int ending);

    device::Device& device_;
    const Graph& graph_;
    Space space_;
    Patch block_;
    Ranks& ranks_;

    Location fields_;
    Addresses addresses_;
    double time_ = 0;
    std::map<Id, double> reductions_;

    std::map<int, Kernel> kernels_;       ///< by their registers
    std::map<std::string, Spelt> spelt_;  ///< by their macros
    double patience_ = 3e10;
    device::Buffer<Summary> summaries_;
    std::optional<device::Buffer<Instruction>> instructions_;
    device::Buffer<double> packed_{device_, 0};
};

}  // namespace whorl::expr
