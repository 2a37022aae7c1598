#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <terrella/core/math.hpp>
#include <vector>

#include "base/hash.hpp"

namespace terrella {

// Gradient noise (Perlin, "Improving Noise", 2002) over fixed-point coordinates. The lattice cell is the high bits of a
// coordinate and the place within it the low bits, so detail is as fine far from the origin as near it, and a point
// gives the same bits in any batch and on any SIMD target.

inline constexpr std::size_t noise_batch = 256;
/// A length of 1 is 2^noise_unit_bits fixed-point steps.
inline constexpr int noise_unit_bits = 30;

struct alignas(64) NoiseValues : std::array<float, noise_batch> {};

struct NoisePoints {
  alignas(64) std::array<std::uint32_t, noise_batch> x;
  alignas(64) std::array<std::uint32_t, noise_batch> y;
  alignas(64) std::array<std::uint32_t, noise_batch> z;
  std::size_t count;
  std::array<std::uint32_t, 3> low;  ///< A corner of the box that holds them.
  std::array<std::uint32_t, 3> high;

  /// Takes up to `noise_batch` points which, once scaled, lie within 1.9 of the origin.
  NoisePoints(std::span<const Vec3> points, double scale);
};

struct Octave {
  int shift;  ///< The lattice spacing is 2^shift steps, from 1 to 30.
  std::uint32_t seed;
  float amplitude;
  std::array<std::uint32_t, 3> offset;

  /// An octave whose lattice spacing is 2^-halvings.
  static Octave make(std::uint64_t seed, int halvings, double amplitude);
};

/// How often a radius must be halved to come nearest to a wavelength.
int halvings_to(double radius, double wavelength);
/// From so many halvings to so many, each `gain` times as strong as the last.
std::vector<Octave> make_octaves(std::uint64_t seed, int first, int last, double amplitude, double gain);

// Each of these adds its octaves to the first `points.count` values, and may change the others.

/// At amplitude 1, an octave has a standard deviation near 0.22 and stays within ±1.5.
void add_gradient_noise(const NoisePoints& points, std::span<const Octave> octaves, NoiseValues& sum);

/// Sharp crests where gradient noise crosses zero; each octave is strongest on the crests of those before it (after
/// Musgrave's ridged multifractal). At amplitude 1, an octave stays within [-0.45, 0.55].
void add_ridged_noise(const NoisePoints& points, std::span<const Octave> octaves, NoiseValues& sum);

/// A bowl with a raised rim in each lattice cell, as deep as the amplitude at most.
void add_craters(const NoisePoints& points, std::span<const Octave> octaves, NoiseValues& sum);

/// Ground that is to be worn by running water. Lengths are in metres.
struct Hillsides {
  NoiseValues height{};
  std::array<NoiseValues, 3> slope{};  ///< Uphill, along the world's axes. It is used up.
  NoiseValues strength{};              ///< Multiplies every octave.
  NoiseValues room{};                  ///< Octaves wider than this fade out.
};

/// Ridges and gullies that run down the slope, for unit directions on a planet of some radius. Each octave follows the
/// slopes that the last left, so they branch. It is phasor noise (Tricard et al., 2019) with a triangle wave, which at
/// amplitude 1 lies within 1 of `lift`.
void add_gullies(const NoisePoints& points, std::span<const Octave> octaves, float radius, float lift,
                 Hillsides& ground);

/// Odd constants with well-spread bits: one for each axis of the lattice, and one to scramble their mix.
inline constexpr std::array<std::uint32_t, 4> noise_multipliers = {
    static_cast<std::uint32_t>(mix(1, 1)) | 1U, static_cast<std::uint32_t>(mix(1, 2)) | 1U,
    static_cast<std::uint32_t>(mix(1, 3)) | 1U, 0x9e3779b1U};

}  // namespace terrella
