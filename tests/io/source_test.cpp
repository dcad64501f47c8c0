#include "io/source.h"

#include <gmock/gmock.h>
#include <sys/stat.h>

#include <random>
#include <thread>

#include "support/packing.h"
#include "support/scratch.h"
#include "whorl/error.h"

namespace whorl::io {
namespace {

using namespace std::string_literals;

class SourceTest : public testing::Test {
public:
    static std::string random_digits(std::size_t count) {
        std::mt19937 random(count);
        std::string text(count, ' ');
        for (char& digit : text) digit = static_cast<char>('0' + random() % 10);
        return text;
    }

    /// In uneven bites, each of them peeked at first.
    static std::string drained(Source& source) {
        std::string all;
        for (std::size_t bite = 1;; bite = bite * 3 % 100'003) {
            const std::string seen(source.peek(bite / 2));
            std::string bytes(bite, ' ');
            bytes.resize(source.read(bytes));
            EXPECT_TRUE(bytes.starts_with(seen));
            all += bytes;
            if (bytes.size() < bite) return all;
        }
    }

    [[nodiscard]] std::string contents_of(const std::string& bytes) const {
        scratch.write("file", bytes);
        Source source(scratch / "file");
        return drained(source);
    }

    void expect_refusal(const std::string& bytes, const std::string& cause) const {
        EXPECT_THAT([&] { return contents_of(bytes); },
                    testing::ThrowsMessage<InputError>(
                        AllOf(testing::HasSubstr("/file: "), testing::HasSubstr(cause))));
    }

    Scratch scratch;
};

TEST_F(SourceTest, GivesTheSameBytesPlainOrPacked) {
    for (const std::size_t count : {0, 1, 9, 1'000'000}) {
        const std::string plain = random_digits(count);
        EXPECT_EQ(contents_of(plain), plain);
        EXPECT_EQ(contents_of(test::gzipped(plain)), plain);
        EXPECT_EQ(contents_of(test::zstd_packed(plain)), plain);
    }
}

TEST_F(SourceTest, JoinsMembersAndFrames) {
    const std::string skippable = "\x53\x2A\x4D\x18\x02\0\0\0hi"s;
    EXPECT_EQ(contents_of(test::gzipped("a") + test::gzipped("") + test::gzipped("b") + "\0\0"s),
              "ab");
    EXPECT_EQ(contents_of(skippable + test::zstd_packed("a") + test::zstd_packed("b") + skippable),
              "ab");
}

TEST_F(SourceTest, RefusesAStreamThatBreaksOffAnywhere) {
    const std::string plain = random_digits(60);
    for (const std::string& packed : {test::gzipped(plain), test::zstd_packed(plain)}) {
        for (std::size_t kept = 4; kept < packed.size(); ++kept) {
            expect_refusal(packed.substr(0, kept), "truncated");
        }
    }
}

TEST_F(SourceTest, RefusesADamagedStream) {
    std::string packed = test::gzipped(random_digits(500));
    expect_refusal(packed + "more", "gzip stream is damaged");
    packed[packed.size() / 2] ^= 1;
    expect_refusal(packed, "gzip stream is damaged");
    expect_refusal(test::zstd_packed("a") + "and more text", "zstd stream is damaged");
}

TEST_F(SourceTest, SaysHowToUnpackOtherFormats) {
    expect_refusal("BZh91AY&SY...", "bzip2 -dc");
    expect_refusal("\3757zXZ\0..."s, "xz -dc");
}

TEST_F(SourceTest, NamesWhatCannotBeOpened) {
    EXPECT_THAT([&] { return Source(scratch / "absent").name(); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr("absent: cannot read")));
    EXPECT_THAT([&] { return Source(scratch / ".").name(); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr("directory")));
}

TEST_F(SourceTest, OnlyAPlainFileHasASize) {
    scratch.write("plain.EL", "0123456789abcdef");
    const Source plain(scratch / "plain.EL");
    EXPECT_EQ(plain.size(), 16);
    EXPECT_EQ(plain.suffix(), ".el");
    std::string bytes(8, ' ');
    EXPECT_EQ(bytes.substr(0, plain.read_at(12, bytes)), "cdef");

    scratch.write("packed.mtx.gz", test::gzipped("text"));
    const Source packed(scratch / "packed.mtx.gz");
    EXPECT_EQ(packed.size(), std::nullopt);
    EXPECT_EQ(packed.suffix(), ".mtx");
}

TEST_F(SourceTest, ReadsAPipe) {
    const std::string plain = random_digits(300'000);
    ASSERT_EQ(mkfifo((scratch / "pipe").c_str(), 0600), 0);
    const std::jthread writer([&] { scratch.write("pipe", test::zstd_packed(plain)); });
    Source source(scratch / "pipe");
    EXPECT_EQ(source.size(), std::nullopt);
    EXPECT_EQ(drained(source), plain);
}

}  // namespace
}  // namespace whorl::io
