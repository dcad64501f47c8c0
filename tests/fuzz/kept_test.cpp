// The kept inputs: those named `good*` start the fuzzers, and the others once showed a fault.
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "fuzz/parsers.h"

namespace whorl::fuzz {
namespace {

TEST(Parsers, TakeTheGoodInputsAndRefuseTheBad) {
    for (const Parser& parser : parsers()) {
        int good = 0;
        for (const auto& file : std::filesystem::directory_iterator(
                 std::filesystem::path(WHORL_KEPT_INPUTS) / parser.name)) {
            std::ostringstream bytes;
            bytes << std::ifstream(file.path(), std::ios::binary).rdbuf();
            const bool is_good = file.path().filename().native().starts_with("good");
            EXPECT_EQ(feed(parser, bytes.str()), is_good) << file.path();
            good += is_good ? 1 : 0;
        }
        EXPECT_GT(good, 0) << parser.name;
    }
}

}  // namespace
}  // namespace whorl::fuzz
