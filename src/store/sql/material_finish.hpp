#pragma once

#include <terrella/core/wire.hpp>
#include <terrella/terrain/material.hpp>

namespace terrella {

/// What the table of a world's own materials has no column for. It is a record, for those that have any.
struct MaterialFinish {
  float glow = 0;
  float clarity = 0;
  std::uint8_t textured_like = 0;

  static std::string record_for(const MaterialInfo& info) { return "material/" + info.name; }

  bool operator==(const MaterialFinish&) const = default;
  void fields(auto& visit) { visit(glow, clarity, textured_like); }
};

}  // namespace terrella
