#pragma once

#include <optional>
#include <span>
#include <string>
#include <terrella/world/place.hpp>

namespace terrella {

/// One edit as users write it: TOOL --at PLACE --size M|--sides W,D,H [--turn DEG] [--shape SHAPE] [--material NAME]
/// [--liquid NAME].
struct EditCommand {
  Place place;
  Brush brush;  ///< All but its centre, which depends on the ground at the time.
  std::optional<std::string> material;
  std::optional<std::string> liquid{};

  /// Looks those two up. Throws a UsageError if the command cannot work on this world.
  void prepare(World& world);
  Brush aimed(World& world) const;
};

/// The command line and scripts both come here. Names may be in any letter case. Throws a UsageError.
EditCommand parse_edit(std::span<const std::string> words);

/// Nothing for a blank line or a comment, which runs from '#' to the end. Throws a UsageError.
std::optional<EditCommand> parse_edit_line(std::string_view line);

}  // namespace terrella
