#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <terrella/core/wire.hpp>

#include "voxel/edits/edit.hpp"
#include "voxel/edits/overlay.hpp"

namespace terrella {

// The byte forms of overlays and edits, as docs/world-format.md gives them. Decoders return nothing for bytes that no
// encoder wrote, and bound what they allocate.

/// A blank overlay takes no bytes.
Bytes encode(const Overlay& overlay);
std::optional<Overlay> decode_overlay(std::span<const std::uint8_t> bytes);

Bytes encode(const Edit& edit);
/// `limit` bounds its size before compression. The default is twice what the largest brush can write.
std::optional<Edit> decode_edit(std::span<const std::uint8_t> bytes, std::size_t limit = std::size_t{256} << 20);

}  // namespace terrella
