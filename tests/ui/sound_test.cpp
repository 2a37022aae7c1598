#include <numeric>

#include "audio/speaker.hpp"
#include "audio/synthesis.hpp"
#include "support/errors.hpp"
#include "support/scratch_folder.hpp"

namespace terrella {
namespace {

// The energy in the left ear and in the right, so many seconds after a sound to the listener's right has begun.
std::array<double, 2> energy_heard(const Speaker::Listener& listener, double distance, const Volumes& volumes = {},
                                   double after = 0) {
  const std::map<std::string, SoundSamples> none;
  Speaker speaker(Speaker::Output::memory, none);
  speaker.update(listener, volumes);
  speaker.play({"dig/stone", listener.position + Vec3(distance, 0, 0)});
  speaker.update(listener, volumes);
  speaker.render(int(after * Speaker::memory_rate));
  const std::vector<float> samples = speaker.render(Speaker::memory_rate / 4);
  std::array<double, 2> energy{};
  for (std::size_t i = 0; i < samples.size(); ++i) energy[i % 2] += samples[i] * samples[i];
  return energy;
}

TEST(Sound, ComesFromItsPlaceFadesEchoesAndNeedsAir) {
  const Speaker::Listener on_earth = {.position = {0, 6'371'000, 0}};
  const auto [left, right] = energy_heard(on_earth, 2);
  EXPECT_GT(right, 0.1);
  EXPECT_GT(right, 2 * left);
  EXPECT_LT(energy_heard(on_earth, 40)[1], right / 10);
  EXPECT_NEAR(energy_heard(on_earth, 2, {.master = 0.5})[1], right / 4, right / 20);
  EXPECT_LT(energy_heard(on_earth, 2, {.effects = 0})[1], right * 1e-6);
  EXPECT_LT(energy_heard({.air = 0}, 2)[1], right * 1e-6);
  EXPECT_GT(energy_heard({.echo = 1}, 2, {}, 0.6)[1], 100 * energy_heard({}, 2, {}, 0.6)[1]);
}

TEST(Sound, EachMaterialHasStepsAndDiggingThatDoNotClip) {
  const std::map<std::string, SoundSamples> sounds = built_in_sounds();
  for (int material = 1; material < 24; ++material) {
    for (const char* deed : {"step/", "dig/"})
      EXPECT_TRUE(sounds.contains(deed + std::string(timbre_of(Material(material), {}))));
  }
  for (const auto& [name, sound] : sounds) {
    const float peak = std::ranges::max(sound.samples, {}, [](float sample) { return std::abs(sample); });
    EXPECT_TRUE(std::abs(peak) > 0.05F && std::abs(peak) <= 1) << name;
  }
}

TEST(Sound, IsReadFromOtherPeoplesFiles) {
  const ScratchFolder folder;
  EXPECT_TRUE(fails_with("bad.wav", [&] { read_sound(folder.write("bad.wav", "RIFF")); }));
  const char* data = std::getenv("TERRELLA_TEST_DATA");
  if (data == nullptr) GTEST_SKIP() << "TERRELLA_TEST_DATA is not set";
  for (const auto& [name, rate, channels, frames] :
       {std::tuple("break.ogg", 44'100, 2, 18'432), std::tuple("walking.ogg", 48'000, 2, 43'243),
        std::tuple("click_001.wav", 44'100, 1, 5056)}) {
    const SoundSamples sound = read_sound(std::filesystem::path(data) / "sounds" / name);
    EXPECT_EQ(std::tuple(sound.rate, sound.channels, int(sound.samples.size())),
              std::tuple(rate, channels, frames * channels));
  }
}

}  // namespace
}  // namespace terrella
