#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>

namespace terrella {

/// What moves by itself on a planet.
struct NatureRules {
  bool flow = false;     ///< Liquids flow, and the sea fills what is opened to it.
  bool falling = false;  ///< What a cut leaves unsupported falls, and loose sand and gravel slump.

  bool operator==(const NatureRules&) const = default;
  void fields(auto& visit) { visit(flow, falling); }
};

/// Some rules as users write them, such as "flow=on", laid over others. Throws a UsageError.
NatureRules parse_rules(std::span<const std::string> words, NatureRules rules = {});

/// The number of a game's own follows from its name, so it is the same in every world and every release.
enum class LiquidKind : std::uint32_t { none, water, lava };  // NOLINT(performance-enum-size)

/// How a liquid looks and flows, and what users call it.
struct LiquidInfo {
  std::string name;                                    ///< As a material's.
  std::array<std::uint8_t, 3> colour = {20, 70, 110};  ///< sRGB, where it is deep.
  int viscosity = 1;                                   ///< How many times slower than water it flows, up to 100.
  float glow = 0;                                      ///< Above 0, it shines this brightly, up to 10.
  float clarity = 1;                                   ///< From 1, as water, to 0, which hides all that is in it.

  bool operator==(const LiquidInfo&) const = default;
  void fields(auto& visit) { visit(name, colour, viscosity, glow, clarity); }
};

}  // namespace terrella
