#pragma once

#include <zstd.h>

#include <terrella/core/wire.hpp>

namespace terrella {

/// A fuzzer would seldom find a valid zstd frame by chance, and so would never reach what lies inside one.
inline Bytes packed(std::span<const std::uint8_t> raw) {
  Bytes frame(ZSTD_compressBound(raw.size()));
  frame.resize(ZSTD_compress(frame.data(), frame.size(), raw.data(), raw.size(), -5));
  return frame;
}

}  // namespace terrella
