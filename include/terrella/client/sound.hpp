#pragma once

#include <filesystem>
#include <vector>

namespace terrella {

struct SoundSamples {
  static constexpr double max_seconds = 1200;

  int rate = 44'100;  ///< Frames a second.
  int channels = 1;   ///< Or 2. A sound at a place is mixed down to one.
  /// From -1 to 1, a frame at a time.
  std::vector<float> samples{};
};

/// A WAV, Ogg or FLAC file. Throws an Error that names the file and the cause.
SoundSamples read_sound(const std::filesystem::path& path);

}  // namespace terrella
