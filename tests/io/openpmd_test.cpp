// What other programs make of these files is tested from Python, in tests/cli.
#include "io/openpmd.h"

#include <gmock/gmock.h>

#include <numeric>

#include "io/field_file.h"
#include "support/scratch.h"
#include "whorl/error.h"

namespace whorl::io {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

class SavedState : public testing::Test {
public:
    [[nodiscard]] std::vector<double> ramp(const Field& field) const {
        std::vector<double> values(field.centering == Centering::cell ? 4 * 3 * 2 : 5 * 4 * 3);
        std::iota(values.begin(), values.end(), snapshot.time);
        return values;
    }

    Scratch scratch;
    Snapshot snapshot{.mesh = {{.cells = 4}, {.cells = 3}, {.cells = 2}},
                      .fields = {{"heat", Centering::cell}, {"wind", Centering::node}},
                      .read = [this](const Field& field, const Slab&) { return ramp(field); },
                      .step = 7,
                      .time = 0.1};
    Provenance provenance;
};

TEST_F(SavedState, ComesBackExactly) {
    write_openpmd(scratch / "a.h5", snapshot, provenance);
    EXPECT_EQ(read_field(scratch / "a.h5", "heat", {2, 3, 4}, Slab{0, 2}),
              ramp(snapshot.fields[0]));
    EXPECT_EQ(read_field(scratch / "a.h5", "wind", {3, 4, 5}, Slab{0, 3}),
              ramp(snapshot.fields[1]));
}

TEST_F(SavedState, HoldsAnInputLargerThanAnObjectHeader) {
    provenance.input.text = std::string(100'000, 'x') + "the end";
    write_openpmd(scratch / "a.h5", snapshot, provenance);
    EXPECT_NE(scratch.read("a.h5").find(provenance.input.text), std::string::npos);
}

TEST_F(SavedState, LeavesTheOldFileWholeIfAFieldCannotBeFetched) {
    scratch.write("a.h5", "old");
    snapshot.read = [](const Field&, const Slab&) -> std::vector<double> {
        throw Error("lost", "no device");
    };
    EXPECT_THAT([&] { write_openpmd(scratch / "a.h5", snapshot, provenance); },
                ThrowsMessage<Error>("no device"));
    EXPECT_THAT(scratch.contents(), ElementsAre("a.h5"));
    EXPECT_EQ(scratch.read("a.h5"), "old");
}

TEST_F(SavedState, NamesTheCauseOfAFailedWrite) {
    EXPECT_THAT([&] { write_openpmd(scratch / "absent/a.h5", snapshot, provenance); },
                ThrowsMessage<Error>(HasSubstr("a.h5: cannot write: No such file")));
}

TEST_F(SavedState, IsRefusedWhereverItIsCutShort) {
    write_openpmd(scratch / "a.h5", snapshot, provenance);
    const std::string whole = scratch.read("a.h5");
    for (std::size_t size = 0; size < whole.size(); size += 97) {
        scratch.write("cut.h5", whole.substr(0, size));
        EXPECT_THROW(read_field(scratch / "cut.h5", "heat", {2, 3, 4}), InputError) << size;
    }
}

}  // namespace
}  // namespace whorl::io
