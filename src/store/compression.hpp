#pragma once

#include <terrella/core/wire.hpp>

namespace terrella {

/// As one zstd frame.
Bytes compress(const Bytes& raw);
/// Nothing if that is not what the bytes are, or if it would be longer than a limit.
std::optional<Bytes> decompress(std::span<const std::uint8_t> packed, std::size_t limit);

}  // namespace terrella
