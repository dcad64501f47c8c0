#include "io/pieces.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <set>

#include "core/file.h"
#include "core/pooled.h"
#include "io/hdf5.h"
#include "io/seal.h"

namespace whorl {

void keep(Archive& archive, io::Piece& piece) {
    archive("name", piece.name)("low", piece.cells.low)("high", piece.cells.high);
    archive("spheres", piece.spheres)("rows", piece.rows);
}

}  // namespace whorl

namespace whorl::io {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view pieces_suffix = ".pieces";

std::string piece_ending(std::uint32_t checksum) { return fmt::format("-{:08x}.h5", checksum); }

std::string damage_to_piece(const fs::path& piece) {
    if (std::error_code absent; !fs::exists(piece, absent))
        return fmt::format("its piece {} is missing", piece.string());
    const std::optional<std::uint32_t> checksum = verified_seal(piece);
    if (checksum && piece.string().ends_with(piece_ending(*checksum))) return {};
    return fmt::format("its piece {} does not match its checksum", piece.string());
}

}  // namespace

fs::path pieces_folder(fs::path index) { return index += pieces_suffix; }

Piece write_piece(const fs::path& index, int rank, const Snapshot& own, const Patch& cells,
                  Provenance provenance) {
    const fs::path folder = pieces_folder(index);
    const fs::path draft = folder / fmt::format("{}.draft", rank);
    make_folder(folder);
    provenance.series.clear();
    provenance.is_sealed = true;
    const std::uint32_t checksum = write_openpmd(draft, own, provenance);

    const fs::path name = fmt::format("{}{}", rank, piece_ending(checksum));
    std::error_code cause;
    fs::rename(draft, folder / name, cause);
    if (cause) fail_to_write(folder / name, cause);
    sync_to_disk(folder);

    Piece piece{.name = folder.filename() / name, .cells = cells};
    if (own.spheres) piece.spheres = static_cast<std::int64_t>(own.spheres->count);
    if (!own.memento) return piece;
    for (const auto& [table, rows] : own.memento->tables) piece.rows[table] = rows.count();
    return piece;
}

Snapshot whole_state(Snapshot own, const Mesh& mesh, std::span<const Piece> pieces) {
    own.mesh = mesh;
    if (own.spheres) {
        own.spheres->count = 0;
        for (const Piece& piece : pieces) own.spheres->count += piece.spheres;
    }
    return own;
}

std::vector<Piece> gather_pieces(Ranks& ranks, Piece own) {
    return gather_archived(ranks, std::move(own));
}

std::vector<fs::path> pieces_of(const fs::path& index) try {
    std::error_code absent;
    if (!fs::is_regular_file(index, absent)) return {};
    const fs::path folder =
        (fs::is_symlink(index, absent) ? fs::canonical(index, absent) : index).parent_path();
    const hdf5::Guard guard;
    std::vector<fs::path> pieces;
    for (const fs::path name : hdf5::text_attribute(hdf5::open_file(index), pieces_attribute)) {
        const fs::path within = name.parent_path();
        if (!within.has_parent_path() && within.string().ends_with(pieces_suffix))
            pieces.push_back(folder / name);
    }
    return pieces;
} catch (const hdf5::Failure&) {
    return {};  // whoever reads it says why that fails
}

void remove_pieces(std::span<const fs::path> candidates, std::span<const fs::path> kept) {
    const std::set<fs::path> spared(kept.begin(), kept.end());
    std::error_code stays;
    for (const fs::path& piece : candidates) {
        if (!spared.contains(piece)) fs::remove(piece, stays);
    }
    if (!candidates.empty()) rmdir(candidates.front().parent_path().c_str());
}

std::optional<std::string> find_damage(const fs::path& path, Ranks& ranks) {
    if (ranks.broadcast(ranks.is_first() && looks_sealed(path) && !verified_seal(path)))
        return "it does not match its checksum";
    const std::vector<fs::path> pieces = pieces_of(path);
    std::string damage;
    for (std::size_t n = ranks.rank(); n < pieces.size() && damage.empty(); n += ranks.count()) {
        damage = damage_to_piece(pieces[n]);
    }
    const int finder = ranks.greatest(damage.empty() ? -1 : ranks.rank());
    return finder < 0 ? std::nullopt : std::optional(ranks.broadcast(damage, finder));
}

void require_undamaged(const fs::path& path, Ranks& ranks) {
    if (const auto damage = find_damage(path, ranks)) {
        throw InputError(fmt::format("{}: the file is damaged: {}", path.string(), *damage));
    }
}

Snapshot write_state(const fs::path& path, Snapshot own, const Patch& cells, const Mesh& mesh,
                     const Provenance& provenance, Ranks& ranks) {
    std::vector<Piece> pieces;
    if (!ranks.is_alone()) {
        pieces = gather_pieces(ranks, write_piece(path, ranks.rank(), own, cells, provenance));
        own = whole_state(std::move(own), mesh, pieces);
    }
    if (!ranks.is_first()) return own;
    std::vector<fs::path> replaced = pieces_of(path);
    // A copy of another index has that one's pieces.
    std::erase_if(replaced, [&](const fs::path& piece) {
        return piece.parent_path().filename() != pieces_folder(path).filename();
    });
    write_openpmd(path, own, provenance, pieces);
    if (!replaced.empty()) remove_pieces(replaced, pieces_of(path));
    return own;
}

}  // namespace whorl::io
