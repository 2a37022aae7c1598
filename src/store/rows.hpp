#pragma once

#include <terrella/core/wire.hpp>

#include "store/records.hpp"

namespace terrella {

// Chunks and pieces in the form in which they are stored.

struct ChunkRow {
  ChunkKey key;
  std::uint8_t children = 0;
  Bytes data{};

  void fields(auto& visit) { visit(key.patch, key.level, key.x, key.y, key.z, children, data); }
};

struct PieceRow {
  std::string layer;
  ChunkKey key;
  Bytes data{};  ///< Empty if it has been removed.

  void fields(auto& visit) { visit(layer, key.patch, key.x, key.y, key.z, data); }
};

}  // namespace terrella
