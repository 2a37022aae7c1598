#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "base/os/files.hpp"
#include "generate/heightmap/height_grid.hpp"

namespace terrella {

/// sRGB pixels, top row first.
struct Picture {
  /// Along either side.
  static constexpr int max_size = 8192;

  int width = 0;
  int height = 0;
  std::vector<std::array<std::uint8_t, 3>> pixels;
};

/// Throws a UsageError unless the name ends in .png, in any letter case.
void require_png(const std::filesystem::path& path);

/// Writes a PNG and commits the file.
void write_png(const Picture& picture, OutputFile& file);
/// The same for a grid's codes, in 16-bit grey with a comment.
void write_png(const HeightGrid& grid, std::string comment, OutputFile& file);

}  // namespace terrella
