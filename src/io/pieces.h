// A state of several ranks: a sealed piece from each, and an index that joins them into one file.
//
// The pieces of FILE lie in the folder FILE.pieces. A piece's name has its checksum, so a new piece
// never replaces another one, and the index is the only file that has to be renamed into place.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/ranks.h"
#include "io/openpmd.h"

namespace whorl::io {

/// Of the state `index`, without a word to the other ranks. `own` holds this rank's `cells`. It is
/// on the disk when this returns. Throws Error `write_failed`.
Piece write_piece(const std::filesystem::path& index, int rank, const Snapshot& own,
                  const Patch& cells, Provenance provenance);

/// What the index of these pieces describes, given the first rank's own part of the `mesh`.
Snapshot whole_state(Snapshot own, const Mesh& mesh, std::span<const Piece> pieces);

/// The first rank gets them all.
std::vector<Piece> gather_pieces(Ranks& ranks, Piece own);

/// All ranks write one file, in pieces if they are several, and remove the pieces that it replaces.
/// The first rank gets what the file describes.
Snapshot write_state(const std::filesystem::path& path, Snapshot own, const Patch& cells,
                     const Mesh& mesh, const Provenance& provenance, Ranks& ranks);

/// Those that a file names and that lie in a folder of pieces beside it. None if it is no index.
std::vector<std::filesystem::path> pieces_of(const std::filesystem::path& index);
std::filesystem::path pieces_folder(std::filesystem::path index);
/// All `candidates` but the `kept`, and then their folder if that is empty.
void remove_pieces(std::span<const std::filesystem::path> candidates,
                   std::span<const std::filesystem::path> kept);

/// What is wrong with the seal of a file or with one of its pieces, which the ranks share out. A
/// file without either has nothing that could be found wrong.
std::optional<std::string> find_damage(const std::filesystem::path& path, Ranks& ranks);
/// Throws that as an InputError. HDF5 itself would read a missing piece without complaint.
void require_undamaged(const std::filesystem::path& path, Ranks& ranks = Ranks::alone());

}  // namespace whorl::io
