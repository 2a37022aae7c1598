#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "terrain/edit.hpp"
#include "terrain/overlay.hpp"

namespace terrella {

// The byte forms of overlays and edits, as docs/world-format.md gives them. Decoders return nothing for bytes that no
// encoder wrote, and bound what they allocate.

using Bytes = std::vector<std::uint8_t>;

/// A blank overlay takes no bytes.
Bytes encode(const Overlay& overlay);
std::optional<Overlay> decode_overlay(std::span<const std::uint8_t> bytes);

Bytes encode(const Edit& edit);
std::optional<Edit> decode_edit(std::span<const std::uint8_t> bytes);

}  // namespace terrella
