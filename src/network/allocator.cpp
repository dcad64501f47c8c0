#include "network/allocator.h"

#include <fmt/format.h>

#include <array>

#include "network/allocators/arbiters.h"
#include "network/allocators/iterative.h"
#include "network/allocators/matching.h"
#include "network/allocators/separable.h"
#include "network/input/config.h"

namespace whorl::network {
namespace {

template <class Made, class... Settings>
AllocatorMaker maker_of(Settings... settings) {
    return [=](Matrix largest) { return std::make_unique<Made>(largest, settings...); };
}

/// What stands in the brackets. BookSim means `key` to be its default, but never reads that.
Value parameter_of(const Value::Call& call, const Config& config, std::string_view key) {
    if (!call.argument.text().empty()) return call.argument;
    Value wanted = config[key];
    if (config["repair_defects"].flag()) return wanted;
    const std::string_view preset = find_key(key)->preset;
    if (wanted.text() != preset) {
        config.warn(wanted.about(
            fmt::format("without effect, as in BookSim; write {}({}), or set repair_defects = 1",
                        call.name.text(), wanted.text())));
    }
    return wanted.part(preset);
}

template <Iterative::Rule Rule>
AllocatorMaker iterative(const Value::Call& call, const Config& config) {
    const int rounds = parameter_of(call, config, "alloc_iters").integer(1, 1000);
    if (rounds > 1 || Rule == Iterative::Rule::pim) return maker_of<Iterative>(Rule, rounds);
    return maker_of<Separable<RoundRobin, Side::columns, Rule == Iterative::Rule::select>>(
        RoundRobin{});
}

template <Side First>
AllocatorMaker separable(const Value::Call& call, const Config& config) {
    const ArbiterTree arbiter(parameter_of(call, config, "arb_type"));
    if (arbiter.is_round_robin()) return maker_of<Separable<RoundRobin, First>>(RoundRobin{});
    return maker_of<Separable<ArbiterTree, First>>(arbiter);
}

template <class Made, auto... Settings>
AllocatorMaker plain(const Value::Call& call, const Config& /*config*/) {
    static_cast<void>(call.parameters(0));
    return maker_of<Made>(Settings...);
}

struct AllocatorKind {
    std::string_view name;
    AllocatorMaker (*read)(const Value::Call&, const Config&);
};

constexpr std::array allocator_kinds{
    AllocatorKind{"islip", iterative<Iterative::Rule::islip>},
    AllocatorKind{"select", iterative<Iterative::Rule::select>},
    AllocatorKind{"pim", iterative<Iterative::Rule::pim>},
    AllocatorKind{"separable_input_first", separable<Side::rows>},
    AllocatorKind{"separable_output_first", separable<Side::columns>},
    AllocatorKind{"wavefront", plain<Wavefront, false>},
    AllocatorKind{"rr_wavefront", plain<Wavefront, true>},
    AllocatorKind{"loa", plain<LonelyOutput>},
    AllocatorKind{"max_size", plain<MaximumSize>},
};

}  // namespace

AllocatorMaker read_allocator(const Config& config, std::string_view key) {
    const Value::Call call = config[key].call();
    return call.name.row_of(allocator_kinds).read(call, config);
}

}  // namespace whorl::network
