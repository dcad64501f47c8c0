// libFuzzer's entry, for the parser that the environment variable WHORL_FUZZ names.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <stdexcept>

#include "fuzz/parsers.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
    using namespace whorl::fuzz;
    static const char* const name = std::getenv("WHORL_FUZZ");
    static const auto parser = std::ranges::find(parsers(), name ? name : "", &Parser::name);
    if (parser == parsers().end()) throw std::invalid_argument("WHORL_FUZZ names no parser");
    feed(*parser, {reinterpret_cast<const char*>(bytes), size});
    return 0;
}
