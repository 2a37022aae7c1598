#include "audio/synthesis.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/hash.hpp"

namespace terrella {
namespace {

constexpr int synthesis_rate = 22'050;
constexpr double full_turn = 2 * std::numbers::pi;

// White noise through a state-variable band-pass filter (Chamberlin, 1980).
class Hiss {
 public:
  explicit Hiss(std::uint64_t seed) : state_(seed) {}

  double random() { return unit_interval(state_ = mix(state_, 1), 0); }
  double next(double hertz, double width) {
    const double step = 2 * std::sin(std::numbers::pi * std::min(hertz, 3600.0) / synthesis_rate);
    low_ += step * band_;
    band_ += step * (2 * random() - 1 - low_ - width * band_);
    return band_;
  }

 private:
  std::uint64_t state_;
  double low_ = 0;
  double band_ = 0;
};

// `wave` takes the time in seconds. The end of a loop is faded into its start.
template <typename Wave>
SoundSamples record_wave(double seconds, double peak, bool loops, Wave&& wave) {
  const auto frames = std::size_t(seconds * synthesis_rate);
  const std::size_t overlap = loops ? synthesis_rate / 2 : 0;
  std::vector<float> samples(frames + overlap);
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const double left = loops ? 1 : std::min(double(frames - i) / 200, 1.0);
    samples[i] = float(wave(double(i) / synthesis_rate) * left);
  }
  for (std::size_t i = 0; i < overlap; ++i) {
    const float share = float(i) / float(overlap);
    samples[i] = samples[i] * std::sqrt(share) + samples[frames + i] * std::sqrt(1 - share);
  }
  samples.resize(frames);
  const float loudest = std::max({std::ranges::max(samples), -std::ranges::min(samples), 1e-9F});
  for (float& sample : samples) sample *= float(peak) / loudest;
  return {synthesis_rate, 1, std::move(samples)};
}

// How something sounds when it is struck.
struct Timbre {
  const char* name;
  double hiss_hertz;
  double seconds;  // For the hiss to die to a third.
  double grains;   // Each second, if it crunches.
  double ring_hertz;
  double ring;  // Its share.
  double ring_seconds;
};

constexpr std::array<Timbre, 8> timbres = {{{"stone", 1900, 0.022, 0, 170, 0.9, 0.02},
                                            {"soil", 420, 0.045, 0, 85, 0.8, 0.035},
                                            {"sand", 2700, 0.08, 0, 70, 0.3, 0.03},
                                            {"gravel", 2200, 0.08, 260, 100, 0.3, 0.03},
                                            {"snow", 1300, 0.09, 700, 60, 0.3, 0.04},
                                            {"foliage", 3400, 0.09, 420, 90, 0.25, 0.03},
                                            {"wood", 900, 0.014, 0, 260, 2.2, 0.04},
                                            {"metal", 3300, 0.012, 0, 1150, 1.2, 0.12}}};

SoundSamples strike(const Timbre& timbre, double length, double depth, double peak) {
  Hiss hiss(std::uint64_t(timbre.hiss_hertz * length));
  double grain = 1;
  return record_wave(5 * std::max(timbre.seconds, timbre.ring_seconds) * length, peak, false, [&](double time) {
    const double grains = length > 1 ? std::max(timbre.grains, 90.0) : timbre.grains;
    if (grains > 0)
      grain = hiss.random() < grains / synthesis_rate ? 0.5 + 1.5 * hiss.random() : 0.25 + (grain - 0.25) * 0.985;
    const double phase = full_turn * timbre.ring_hertz * depth * time;
    const double ring =
        (std::sin(phase) + 0.4 * std::sin(2.76 * phase)) * std::exp(-time / (timbre.ring_seconds * length));
    const double noise =
        hiss.next(timbre.hiss_hertz * depth, 1.1) * grain * std::exp(-time / (timbre.seconds * length));
    return (noise + 0.25 * timbre.ring * ring) * std::min(time / (0.15 * timbre.seconds), 1.0);
  });
}

SoundSamples wind() {
  return record_wave(8, 0.5, true, [low = Hiss(1), high = Hiss(2)](double time) mutable {
    const double gust = 0.6 + 0.25 * std::sin(full_turn * time / 8) + 0.15 * std::sin(full_turn * time * 3 / 8 + 1);
    return gust * (low.next(120 + 260 * gust, 0.9) + 0.12 * gust * high.next(500 + 600 * gust, 0.2));
  });
}

SoundSamples waves() {
  return record_wave(11, 0.7, true, [body = Hiss(3), foam = Hiss(4)](double time) mutable {
    const double phase = std::fmod(time / 5.5, 1);
    const double swell = std::pow(std::sin(std::numbers::pi * std::pow(phase, 0.6)), 4);
    return body.next(200 + 500 * swell, 1.3) * (0.25 + swell) + 0.3 * foam.next(3200, 1.2) * (0.08 + swell * phase * 2);
  });
}

SoundSamples splash() {
  return record_wave(0.5, 0.5, false, [hiss = Hiss(5)](double time) mutable {
    const double bubble = std::sin(full_turn * (350 + 1400 * time) * time) * std::exp(-time * 14);
    return hiss.next(1700 - 2000 * time, 0.9) * std::min(time / 0.04, 1.0) * std::exp(-time * 8) + 0.2 * bubble;
  });
}

}  // namespace

std::map<std::string, SoundSamples> built_in_sounds() {
  std::map<std::string, SoundSamples> sounds = {{"wind", wind()}, {"waves", waves()}, {"splash", splash()}};
  sounds["click"] = record_wave(0.05, 0.3, false,
                                [](double time) { return std::sin(full_turn * 1500 * time) * std::exp(-time * 130); });
  for (const Timbre& timbre : timbres) {
    sounds[std::string("step/") + timbre.name] = strike(timbre, 1, 1, 0.3);
    sounds[std::string("dig/") + timbre.name] = strike(timbre, 2, 0.75, 0.7);
  }
  return sounds;
}

std::string_view timbre_of(Material material, const MaterialInfo& info) {
  using enum Material;
  const auto is_one_of = [material](std::initializer_list<Material> list) {
    return std::ranges::count(list, material) > 0;
  };
  if (is_one_of({trunk, planks})) return "wood";
  if (is_one_of({dirt, clay, moss})) return "soil";
  if (is_one_of({sand, red_sand, regolith})) return "sand";
  if (is_one_of({grass, dry_grass}) || info.plant) return "foliage";
  return material == snow ? "snow" : material == gravel ? "gravel" : info.metal ? "metal" : "stone";
}

}  // namespace terrella
