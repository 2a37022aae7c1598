#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <terrella/core/wire.hpp>

#include "store/rows.hpp"
#include "voxel/edits/edit_archive.hpp"

namespace terrella {

// The byte forms of overlays and edits, as docs/world-format.md gives them. Decoders return nothing for bytes that no
// encoder wrote, and bound what they allocate.

/// A blank overlay takes no bytes.
Bytes encode(const Overlay& overlay);
std::optional<Overlay> decode_overlay(std::span<const std::uint8_t> bytes);

ChunkRow encode(const EditRecord& record);
std::optional<EditRecord> decode_chunk(const ChunkRow& row);

Bytes encode(const Edit& edit);
/// `limit` bounds its size before compression. The default is twice what the largest brush can write.
std::optional<Edit> decode_edit(std::span<const std::uint8_t> bytes, std::size_t limit = std::size_t{256} << 20);

/// Without its number and its `cells_before`, which the decoder leaves at 0.
Bytes encode(const Stroke& stroke);
std::optional<Stroke> decode_stroke(std::span<const std::uint8_t> bytes);

/// A piece's checksum, and what it adds to its world's hash. An empty one adds nothing.
std::uint64_t hash_piece(const std::string& layer, const ChunkKey& key, std::span<const std::uint8_t> piece);

}  // namespace terrella
