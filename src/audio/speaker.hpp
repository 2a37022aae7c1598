#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <terrella/client/sound.hpp>
#include <terrella/core/math.hpp>

namespace terrella {

/// Each from 0 to 1. The first multiplies the others.
struct Volumes {
  double master = 1;
  double effects = 1;
  double ambience = 1;

  bool operator==(const Volumes&) const = default;
};

/// Plays sounds in space, through OpenAL Soft. With no device it does nothing, and says nothing. Used from one thread.
class Speaker {
 public:
  static constexpr int memory_rate = 44'100;
  static constexpr std::size_t most_voices = 64;
  /// Nothing further away is heard, in metres.
  static constexpr double earshot = 150;

  enum class Output : std::uint8_t { device, memory };

  struct Listener {
    Vec3 position{};
    Vec3 ahead{0, 0, -1};
    Vec3 up{0, 1, 0};
    double air = 1;   ///< Down to 0 in a vacuum, where only a sound that is `in_the_ear` is heard.
    double echo = 0;  ///< Up to 1 in a cave.
    bool is_under_water = false;
  };
  struct Playing {
    std::string name;
    std::optional<Vec3> place{};  ///< Without one, it is all around.
    double volume = 1;
    double pitch = 1;
    bool is_ambience = false;
    bool in_the_ear = false;
  };

  /// A game's own sounds take the place of built-in ones of the same names. They must outlive it.
  Speaker(Output output, const std::map<std::string, SoundSamples>& own);
  Speaker(const Speaker&) = delete;
  Speaker& operator=(const Speaker&) = delete;
  ~Speaker();

  bool has(const std::string& name) const { return find(name) != nullptr; }
  /// If all voices are in use, it takes the place of the quietest, if that is quieter.
  void play(const Playing& sound) { start(sound, 0); }
  /// Keeps a sound going round under a key, which is not 0, until an `update` before which this was not called.
  void loop(std::uint64_t key, const Playing& sound);
  /// Call once a frame.
  void update(const Listener& listener, const Volumes& volumes);
  /// With the output in memory: so many more frames, left and right.
  std::vector<float> render(int frames);

 private:
  struct Device;
  struct Voice {
    unsigned source;
    Playing sound;
    std::uint64_t key;
    bool is_wanted;
  };

  const SoundSamples* find(const std::string& name) const;
  double loudness_of(const Playing& sound) const;
  void start(const Playing& sound, std::uint64_t key);
  void place(const Voice& voice) const;

  const std::map<std::string, SoundSamples>& own_;
  std::map<std::string, SoundSamples> built_in_;
  std::unique_ptr<Device> device_;  ///< Null if there is none.
  std::vector<Voice> voices_;
  Listener listener_;
  Volumes volumes_;
};

}  // namespace terrella
