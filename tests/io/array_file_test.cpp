#include "io/array_file.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <tiffio.h>

#include <cmath>
#include <random>

#include "io/hdf5.h"
#include "support/packing.h"
#include "support/scratch.h"
#include "whorl/error.h"

namespace whorl::io {
namespace {

using namespace std::string_literals;
using Extents = std::vector<std::int64_t>;
using enum Element::Kind;

template <class T>
std::string bytes_in(const std::vector<T>& values) {
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

std::string noise(std::size_t count) {
    std::mt19937 random(count);
    std::string bytes(count, ' ');
    for (char& byte : bytes) byte = static_cast<char>(random());
    return bytes;
}

class ArrayFile : public testing::Test {
public:
    [[nodiscard]] Array load(const std::string& dataset = "") const {
        Source source(scratch / name);
        return read_array(source, array_format(source).value_or(ArrayFormat::npy), dataset);
    }

    void expect_array(const Extents& shape, Element element, const std::string& bytes,
                      const std::string& dataset = "") const {
        const Array array = load(dataset);
        EXPECT_EQ(array.shape, shape);
        EXPECT_TRUE(array.element == element);
        EXPECT_EQ(reinterpret_cast<std::uintptr_t>(array.bytes.data()) % element.bytes, 0);
        EXPECT_TRUE(std::ranges::equal(array.bytes, std::as_bytes(std::span(bytes))));
    }

    void expect_refusal(const std::string& cause, const std::string& dataset = "") const {
        testing::internal::CaptureStderr();
        EXPECT_THAT([&] { return load(dataset); },
                    testing::ThrowsMessage<InputError>(
                        AllOf(testing::HasSubstr("/" + name + ":"), testing::HasSubstr(cause))));
        EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
    }

    void store(const std::string& bytes) const { scratch.write(name, bytes); }

    void expect_no_part_to_pass(std::size_t step) const {
        const std::string whole = scratch.read(name);
        for (std::size_t missing = 1; missing <= whole.size(); missing += step) {
            store(whole.substr(0, whole.size() - missing));
            expect_refusal("");
        }
    }

    Scratch scratch;
    std::string name = "array";
};

class NpyFile : public ArrayFile {
public:
    static std::string framed(const std::string& dictionary, char version = 1) {
        return "\x93NUMPY"s + version + '\0' + static_cast<char>(dictionary.size()) +
               std::string(version == 1 ? 1 : 3, '\0') + dictionary;
    }

    static std::string header(const std::string& type, const std::string& shape,
                              const std::string& fortran = "False") {
        return framed(fmt::format("{:117}\n", "{'descr': " + type + ", 'fortran_order': " +
                                                  fortran + ", 'shape': " + shape + ", }"));
    }
};

TEST_F(NpyFile, WritesWhatNumPyWouldAndReadsItBack) {
    const std::vector<std::uint32_t> values{1, 2, 3, 4, 5, 0xFFFF'FFFF};
    write_npy(scratch / name, Extents{6}, std::as_bytes(std::span(values)), 4);
    EXPECT_EQ(scratch.read(name), header("'<u4'", "(6,)") + bytes_in(values));
    write_npy(scratch / name, Extents{2, 1, 3}, std::as_bytes(std::span(values)), 4);
    expect_array({2, 1, 3}, {unsigned_integer, 4}, bytes_in(values));
    write_npy(scratch / name, Extents{0}, {}, 4);
    expect_array({0}, {unsigned_integer, 4}, "");
}

TEST_F(NpyFile, TakesEveryVersionSpellingAndPacking) {
    const std::string values = noise(48);
    for (const char version : {'\1', '\2', '\3'}) {
        const std::string file =
            framed(R"({"shape":(2L,3L),"fortran_order":False,"descr":"<i8"})", version) + values;
        for (const std::string& bytes : {file, test::gzipped(file), test::zstd_packed(file)}) {
            store(bytes);
            expect_array({2, 3}, {signed_integer, 8}, values);
        }
    }
}

TEST_F(NpyFile, GivesCOrderAndThisMachinesByteOrder) {
    for (const int width : {1, 2, 4, 8}) {
        const std::string values = noise(std::size_t{70} * 2 * 3 * 65 * width);
        std::string stored;
        for (int k = 0; k < 70 * 2 * 3 * 65; ++k) {
            const std::size_t place = ((k % 70 * 2 + k / 70 % 2) * 3 + k / 140 % 3) * 65 + k / 420;
            const std::string value = values.substr(place * width, width);
            stored.append(value.rbegin(), value.rend());
        }
        store(header(fmt::format("'>u{}'", width), "(70, 2, 3, 65)", "True") + stored);
        expect_array({70, 2, 3, 65}, {unsigned_integer, width}, values);
    }
}

TEST_F(NpyFile, WidensHalvesAndTidiesBooleans) {
    store(header("'<f2'", "(5,)") + bytes_in<std::uint16_t>({0x3C00, 0xC100, 1, 0x7BFF, 0xFC00}));
    expect_array({5}, {real, 4}, bytes_in<float>({1, -2.5, 0x1p-24, 65504, -INFINITY}));
    const std::string booleans = header("'|b1'", "(3,)") + "\0\1\xFF"s;
    store(booleans);
    expect_array({3}, {boolean, 1}, "\0\1\1"s);
    EXPECT_EQ(scratch.read(name), booleans);
}

TEST_F(NpyFile, MapsMoreThanFourBillionElements) {
    store(header("'|u1'", "(5, 1000000000)"));
    std::filesystem::resize_file(scratch / name, 128 + 5'000'000'000 - 1);
    std::ofstream(scratch / name, std::ios::app) << '\7';
    const Array array = load();
    ASSERT_EQ(array.bytes.size(), 5'000'000'000);
    EXPECT_EQ(array.bytes.back(), std::byte{7});
}

TEST_F(NpyFile, NamesWhatIsWrong) {
    const std::string cut = header("'<i4'", "(2, 2)") + "12345";
    const std::string vast = header("'|u1'", "(1000000, 1000000, 1000)");
    const std::vector<std::pair<std::string, std::string>> cases{
        {cut, "breaks off at byte 133; the shape (2, 2) needs 144 bytes"},
        {test::gzipped(cut), "breaks off at byte 133"},
        {cut + noise(12), "more follow"},
        {test::gzipped(cut + noise(12)), "more follow"},
        {vast, "breaks off"},
        {test::gzipped(vast), "needs 1000000000000000 bytes of memory"},
        {header("'|u1'", "(4294967296, 4294967296)"), "larger than any memory"},
        {header("'|u1'", "(2, -1)"), "the shape (2, -1) is not made of counts"},
        {header("'|u1'", "7"), "not a tuple"},
        {header("'|u1'", "()", "1"), "neither True nor False"},
        {header("'|O'", "(1,)"), "Python objects"},
        {header("'<c16'", "(1,)"), "'<c16'"},
        {header("[('x', '<f8')]", "(1,)"), "records"},
        {framed("{}"), "lacks 'descr'"},
        {framed("{}", 4), "version is 4"},
        {"PK\3\4", "packed"},
        {"1 2\n", "not an .npy file"}};
    for (const auto& [bytes, cause] : cases) {
        store(bytes);
        expect_refusal(cause);
    }
    store(cut + noise(11));
    expect_refusal("only an HDF5 file has datasets", "mask");
    expect_no_part_to_pass(1);
}

TEST_F(ArrayFile, GoesByContentThenBySuffix) {
    const auto format_of = [&](const std::string& file, const std::string& bytes) {
        scratch.write(file, bytes);
        Source source(scratch / file);
        return array_format(source);
    };
    EXPECT_TRUE(format_of("a.tif", "\x93NUMPY") == ArrayFormat::npy);
    EXPECT_TRUE(format_of("a.mat", noise(512) + "\x89HDF\r\n\x1A\n...") == ArrayFormat::hdf5);
    EXPECT_TRUE(format_of("a.TIFF.gz", "") == ArrayFormat::tiff);
    EXPECT_FALSE(format_of("a.txt", "II MM\n").has_value());
}

struct TiffPage {
    std::uint32_t height = 21;
    std::uint32_t width = 37;
    int bits = 8;
    int format = SAMPLEFORMAT_UINT;
    int compression = COMPRESSION_NONE;
    std::uint32_t tile = 0;
    int samples = 1;
    std::uint32_t role = 0;
    const char* description = "";

    [[nodiscard]] std::size_t row_bytes() const { return (width * samples * bits + 7) / 8; }
};

class TiffStack : public ArrayFile {
public:
    static void write_tiles(TIFF* tiff, const TiffPage& page, const std::string& values) {
        TIFFSetField(tiff, TIFFTAG_TILEWIDTH, page.tile);
        TIFFSetField(tiff, TIFFTAG_TILELENGTH, page.tile);
        const std::size_t run = page.tile * page.bits / 8;
        for (std::uint32_t top = 0; top < page.height; top += page.tile) {
            for (std::uint32_t left = 0; left < page.width; left += page.tile) {
                std::string tile(run * page.tile, '\0');
                for (std::uint32_t row = top; row < std::min(top + page.tile, page.height); ++row) {
                    values.copy(&tile[(row - top) * run], run,
                                row * page.row_bytes() + left * page.bits / 8);
                }
                TIFFWriteTile(tiff, tile.data(), left, top, 0, 0);
            }
        }
    }

    /// Fills the pages with noise, and gives that.
    std::string write(const std::vector<TiffPage>& pages, const char* mode = "w") {
        TIFF* tiff = TIFFOpen((scratch / name).c_str(), mode);
        std::string all;
        for (const TiffPage& page : pages) {
            TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, page.height);
            TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, page.width);
            TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, page.bits);
            TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, page.format);
            TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, page.samples);
            TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
            TIFFSetField(tiff, TIFFTAG_COMPRESSION, page.compression);
            TIFFSetField(tiff, TIFFTAG_SUBFILETYPE, page.role);
            TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, page.description);
            std::string values =
                noise(all.size() + page.height * page.row_bytes()).substr(all.size());
            all += values;
            if (page.tile > 0) {
                write_tiles(tiff, page, values);
            } else {
                TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, 8);
                for (std::uint32_t row = 0; row < page.height; ++row) {
                    TIFFWriteScanline(tiff, &values[row * page.row_bytes()], row, 0);
                }
            }
            TIFFWriteDirectory(tiff);
        }
        TIFFClose(tiff);
        return all;
    }
};

TEST_F(TiffStack, TakesStripsAndTilesInAnyPacking) {
    const std::vector<std::pair<TiffPage, Element>> cases{
        {{}, {unsigned_integer, 1}},
        {{.bits = 16, .compression = COMPRESSION_LZW}, {unsigned_integer, 2}},
        {{.bits = 32, .format = SAMPLEFORMAT_IEEEFP, .tile = 16}, {real, 4}},
        {{.bits = 64,
          .format = SAMPLEFORMAT_INT,
          .compression = COMPRESSION_ADOBE_DEFLATE,
          .tile = 32},
         {signed_integer, 8}}};
    for (const auto& [page, element] : cases) {
        for (const char* mode : {"wl", "wb", "w8"}) {
            const std::string values = write({page, page, page}, mode);
            expect_array({3, 21, 37}, element, values);
            store(test::gzipped(scratch.read(name)));
            expect_array({3, 21, 37}, element, values);
        }
    }
}

TEST_F(TiffStack, UnpacksBitsAndSkipsThumbnails) {
    for (const std::uint32_t tile : {0, 16}) {
        const std::string packed = write(
            {{.bits = 1, .tile = tile}, {.height = 2, .width = 2, .role = FILETYPE_REDUCEDIMAGE}});
        std::string values;
        for (int k = 0; k < 21 * 40; ++k) {
            if (k % 40 < 37) values += static_cast<char>(packed[k / 8] >> (7 - k % 8) & 1);
        }
        expect_array({21, 37}, {boolean, 1}, values);
    }
}

TEST_F(TiffStack, TakesImageJsBarePlanes) {
    const std::string values = write(
        {{.height = 24, .bits = 16, .description = "ImageJ=1.54\nimages=3\nslices=3\n"}}, "wb");
    std::string bytes = scratch.read(name);
    const std::size_t height = bytes.find("\1\1\0\3\0\0\0\1\0\x18"s);
    bytes.at(height + 9) = 8;
    store(bytes);
    expect_array({3, 8, 37}, {unsigned_integer, 2}, values);
}

TEST_F(TiffStack, NamesWhatIsWrong) {
    const std::vector<std::pair<std::vector<TiffPage>, std::string>> cases{
        {{{.samples = 3}}, "3 values, as in a colour image"},
        {{{}, {.width = 9}}, "page 2: it has 21 rows of 9 integers of 8 bits, but"},
        {{{.bits = 12}}, "12 bits"},
        {{{.bits = 64, .format = SAMPLEFORMAT_COMPLEXIEEEFP}}, "complex"},
        {{{.role = FILETYPE_REDUCEDIMAGE}}, "only thumbnails"},
        {{{.description = "ImageJ=1\nimages=3\n"}, {}}, "announces 3 planes, but holds 2"},
        {{{.description = "ImageJ=1\nimages=3\n"}}, "before the last of its 3 planes"},
        {{{.description = R"({"truncated": true, "shape": [4, 21, 37]})"}}, "its 4 planes"},
        {{{.description = "ImageJ=1\nimages=4\nchannels=2\nslices=2\n"}}, "4 dimensions"},
        {{{.description = R"({"shape": [2, 1, 2, 21, 37]})"}}, "4 dimensions"},
        {{{.description = R"(<Pixels SizeC="2" SizeT="2" SizeZ="2">)"}}, "5 dimensions"}};
    for (const auto& [pages, cause] : cases) {
        write(pages);
        expect_refusal(cause);
    }
    write({{.compression = COMPRESSION_ADOBE_DEFLATE}});
    store(scratch.read(name).replace(8, 4, "oops"));
    expect_refusal("page 1: cannot read: ");
    write({{.height = 2}, {.height = 2}});
    expect_no_part_to_pass(1);
}

class Hdf5Dataset : public ArrayFile {
public:
    /// Chunked and compressed. Without `values` it stays unwritten.
    void add(const std::string& path, hid_t type, const std::vector<hsize_t>& shape,
             const std::string& values = "") const {
        using hdf5::Handle;
        const Handle file =
            exists(scratch / name)
                ? Handle(H5Fopen((scratch / name).c_str(), H5F_ACC_RDWR, H5P_DEFAULT))
                : hdf5::create_file(scratch / name);
        const Handle linking(H5Pcreate(H5P_LINK_CREATE));
        H5Pset_create_intermediate_group(linking, 1);
        const Handle layout(H5Pcreate(H5P_DATASET_CREATE));
        const auto rank = static_cast<int>(shape.size());
        H5Pset_chunk(layout, rank, std::vector<hsize_t>(rank, 2).data());
        H5Pset_deflate(layout, 1);
        const Handle space(H5Screate_simple(rank, shape.data(), nullptr));
        const Handle dataset(
            H5Dcreate2(file, path.c_str(), type, space, linking, layout, H5P_DEFAULT));
        if (!values.empty()) H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data());
    }
};

TEST_F(Hdf5Dataset, NeedsNoNameWhenAlone) {
    add("cells/mask", H5T_STD_I16BE, {3, 2}, "\0\1\0\2\0\3\0\4\0\5\xFF\xFF"s);
    const std::string values = bytes_in<std::int16_t>({1, 2, 3, 4, 5, -1});
    expect_array({3, 2}, {signed_integer, 2}, values);
    const std::string whole = scratch.read(name);
    expect_no_part_to_pass(101);
    store(test::zstd_packed(whole));
    expect_array({3, 2}, {signed_integer, 2}, values, "/cells/mask");
}

TEST_F(Hdf5Dataset, TakesBooleansAndReals) {
    const hdf5::Handle truth(H5Tenum_create(H5T_NATIVE_INT8));
    H5Tenum_insert(truth, "FALSE", "\0");
    H5Tenum_insert(truth, "TRUE", "\1");
    add("mask", truth, {2, 2}, "\1\0\0\1"s);
    add("points", H5T_NATIVE_DOUBLE, {2}, bytes_in<double>({0.1, -3}));
    expect_array({2, 2}, {boolean, 1}, "\1\0\0\1"s, "mask");
    expect_array({2}, {real, 8}, bytes_in<double>({0.1, -3}), "points");
}

TEST_F(Hdf5Dataset, NamesWhatIsWrong) {
    hdf5::create_file(scratch / name);
    expect_refusal("no dataset");
    add("cells/mask", H5T_STD_U8LE, {1'000'000'000, 1'000'000});
    add("title", H5T_C_S1, {2});
    expect_refusal("several datasets; choose cells/mask or title");
    expect_refusal("no dataset titel (did you mean title?)", "titel");
    expect_refusal("(did you mean cells/mask?)", "mask");
    expect_refusal("no dataset cells", "cells");
    expect_refusal("title: cannot read: it holds neither", "title");
    expect_refusal("needs 1000000000000000 bytes of memory", "cells/mask");
}

}  // namespace
}  // namespace whorl::io
