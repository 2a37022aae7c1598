#include "generate/noise.hpp"

#include <algorithm>
#include <cassert>
#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "generate/noise.cpp"
#include <hwy/foreach_target.h>  // NOLINT(bugprone-suspicious-include)
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace terrella::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::CappedTag<float, 16>;
using WordTag = hn::RebindToUnsigned<FloatTag>;
using IntTag = hn::RebindToSigned<FloatTag>;
using Floats = hn::Vec<FloatTag>;
using Words = hn::Vec<WordTag>;

HWY_INLINE Floats all(float value) { return hn::Set(FloatTag(), value); }
HWY_INLINE Words all_words(std::uint32_t value) { return hn::Set(WordTag(), value); }
HWY_INLINE Floats signed_float(Words bits) { return hn::ConvertTo(FloatTag(), hn::BitCast(IntTag(), bits)); }
HWY_INLINE Floats lerp(Floats a, Floats b, Floats t) { return a + (b - a) * t; }
HWY_INLINE Floats fade(Floats t) { return t * t * t * (t * (t * all(6) - all(15)) + all(10)); }

// One coordinate of some points, split at an octave's lattice.
struct Axis {
  Words low;   // The hash term of the lattice plane below.
  Words high;  // That of the plane above.
  Floats fraction;
};

HWY_INLINE Axis split(const std::uint32_t* coordinates, const Octave& octave, std::size_t axis) {
  const Words shifted = hn::Load(WordTag(), coordinates) + all_words(octave.offset[axis]);
  const Words multiplier = all_words(noise_multipliers[axis]);
  const Words low = hn::ShiftRightSame(shifted, octave.shift) * multiplier;
  const Words within = hn::ShiftRight<8>(hn::ShiftLeftSame(shifted, 32 - octave.shift));
  return {low, low + multiplier, signed_float(within) * all(0x1p-24F)};
}

HWY_INLINE Words scramble(Words bits) {
  const Words product = bits * all_words(noise_multipliers[3]);
  return hn::Xor(product, hn::ShiftRight<15>(product));
}

struct Gradient {
  Floats x, y, z;

  HWY_INLINE Floats dot(Floats dx, Floats dy, Floats dz) const { return x * dx + y * dy + z * dz; }
};

// Three overlapping fields of a corner's hash are its gradient, scaled by 2^31.
HWY_INLINE Gradient gradient_at(const Axis& x, const Axis& y, const Axis& z, const Octave& octave, int corner) {
  const Words plane = hn::Xor((corner & 4) != 0 ? z.high : z.low, all_words(octave.seed));
  const Words line = hn::Xor(plane, (corner & 2) != 0 ? y.high : y.low);
  const Words hash = scramble(hn::Xor(line, (corner & 1) != 0 ? x.high : x.low));
  return {signed_float(hash), signed_float(hn::ShiftLeft<8>(hash)), signed_float(hn::ShiftLeft<16>(hash))};
}

template <typename GradientAt>
HWY_INLINE Floats blend_corners(Floats x, Floats y, Floats z, const GradientAt& gradient) {
  const Floats along = fade(x);
  const Floats across = fade(y);
  const Floats x1 = x - all(1);
  const Floats y1 = y - all(1);
  const Floats z1 = z - all(1);
  const Floats near = lerp(lerp(gradient(0).dot(x, y, z), gradient(1).dot(x1, y, z), along),
                           lerp(gradient(2).dot(x, y1, z), gradient(3).dot(x1, y1, z), along), across);
  const Floats far = lerp(lerp(gradient(4).dot(x, y, z1), gradient(5).dot(x1, y, z1), along),
                          lerp(gradient(6).dot(x, y1, z1), gradient(7).dot(x1, y1, z1), along), across);
  return lerp(near, far, fade(z)) * all(0x1p-31F);
}

bool share_a_cell(const NoisePoints& points, const Octave& octave) {
  std::uint32_t differences = 0;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    differences |= (points.low[axis] + octave.offset[axis]) ^ (points.high[axis] + octave.offset[axis]);
    differences |= points.high[axis] - points.low[axis];
  }
  return differences >> octave.shift == 0;
}

// Calls `visit(i, noise)` for each vector of points. A chunk is far smaller than the cells of the wider octaves, and
// hashing their corners once for the whole batch halves the work.
template <typename Visit>
HWY_INLINE void for_each_noise(const NoisePoints& points, const Octave octave, const Visit& visit) {
  const auto axes = [&](std::size_t i) HWY_ATTR {
    return std::array{split(&points.x[i], octave, 0), split(&points.y[i], octave, 1), split(&points.z[i], octave, 2)};
  };
  if (points.count > hn::Lanes(FloatTag()) && share_a_cell(points, octave)) {
    const std::array first = axes(0);
    // A Gradient's implicit constructor is not compiled for this target, so on NEON it cannot make the vectors.
    const auto of = [&](int corner) HWY_ATTR { return gradient_at(first[0], first[1], first[2], octave, corner); };
    const std::array<Gradient, 8> shared = {of(0), of(1), of(2), of(3), of(4), of(5), of(6), of(7)};
    const auto gradient = [&shared](int corner) HWY_ATTR -> const Gradient& { return shared.data()[corner]; };
    for (std::size_t i = 0; i < points.count; i += hn::Lanes(FloatTag())) {
      const std::array at = axes(i);
      visit(i, blend_corners(at[0].fraction, at[1].fraction, at[2].fraction, gradient));
    }
    return;
  }
  for (std::size_t i = 0; i < points.count; i += hn::Lanes(FloatTag())) {
    const std::array at = axes(i);
    const auto gradient = [&](int corner) HWY_ATTR { return gradient_at(at[0], at[1], at[2], octave, corner); };
    visit(i, blend_corners(at[0].fraction, at[1].fraction, at[2].fraction, gradient));
  }
}

HWY_INLINE void add_to(NoiseValues& sum, std::size_t i, Floats value) {
  hn::Store(hn::Load(FloatTag(), &sum[i]) + value, FloatTag(), &sum[i]);
}

HWY_INLINE Floats crater(const NoisePoints& points, std::size_t i, const Octave& octave) {
  const Axis x = split(&points.x[i], octave, 0);
  const Axis y = split(&points.y[i], octave, 1);
  const Axis z = split(&points.z[i], octave, 2);
  const Words hash = scramble(scramble(hn::Xor(hn::Xor(x.low, y.low), hn::Xor(z.low, all_words(octave.seed)))));
  // The crater and its rim stay inside their own cell, so no neighbour need be searched.
  const Floats radius = all(0.35F) + signed_float(hn::ShiftLeft<24>(hash)) * all(0.14F * 0x1p-31F);
  const Floats play = (all(0.5F) - radius) * all(0x1p-31F);
  const Floats dx = x.fraction - all(0.5F) + signed_float(hash) * play;
  const Floats dy = y.fraction - all(0.5F) + signed_float(hn::ShiftLeft<8>(hash)) * play;
  const Floats dz = z.fraction - all(0.5F) + signed_float(hn::ShiftLeft<16>(hash)) * play;
  const Floats squared = (dx * dx + dy * dy + dz * dz) / (radius * radius);
  const Floats outside = hn::Max(all(1) - squared, all(0));
  const Floats bowl = hn::Max(squared * all(3.2F) - all(1.2F), all(-1));
  return hn::Min(bowl, outside * outside * all(1.3F)) * radius * all(2);
}

HWY_FLATTEN void sum_gradient(const NoisePoints& points, std::span<const Octave> octaves, NoiseValues& sum) {
  for (const Octave& octave : octaves) {
    const Floats amplitude = all(octave.amplitude);
    for_each_noise(points, octave, [&](std::size_t i, Floats noise) HWY_ATTR { add_to(sum, i, noise * amplitude); });
  }
}

HWY_FLATTEN void sum_ridged(const NoisePoints& points, std::span<const Octave> octaves, NoiseValues& sum) {
  NoiseValues weights;
  for (std::size_t i = 0; i < points.count; i += hn::Lanes(FloatTag())) hn::Store(all(1), FloatTag(), &weights[i]);
  for (const Octave& octave : octaves) {
    const Floats amplitude = all(octave.amplitude);
    for_each_noise(points, octave, [&](std::size_t i, Floats noise) HWY_ATTR {
      const Floats weight = hn::Load(FloatTag(), &weights[i]);
      const Floats slope = hn::Max(all(1) - hn::Abs(noise) * all(2), all(0));
      const Floats crest = slope * slope;
      add_to(sum, i, (crest - all(0.45F)) * weight * amplitude);
      hn::Store(hn::Min(weight * all(0.45F) + crest * all(0.6F), all(1)), FloatTag(), &weights[i]);
    });
  }
}

void sum_craters(const NoisePoints& points, std::span<const Octave> octaves, NoiseValues& sum) {
  for (const Octave& octave : octaves) {
    for (std::size_t i = 0; i < points.count; i += hn::Lanes(FloatTag()))
      add_to(sum, i, crater(points, i, octave) * all(octave.amplitude));
  }
}

// The sine of so many turns, from -0.5 to 0.5, as two parabolas.
HWY_INLINE Floats rough_sine(Floats turns) { return turns * (all(8) - hn::Abs(turns) * all(16)); }

struct Phasor {
  Floats cosine, sine;
  Gradient fall;  // Of the cosine, over 2π.
};

// Each corner of a cell has its own wave, which strays from the way `across` by some share of a random one.
HWY_INLINE Phasor blend_waves(const std::array<Axis, 3>& at, const Octave& octave, const Gradient& across,
                              Floats stray) {
  const auto ease = [](Floats t) HWY_ATTR { return t * t * (all(3) - t - t); };
  const Gradient far = {ease(at[0].fraction), ease(at[1].fraction), ease(at[2].fraction)};
  stray = stray * all(0x1p-31F);
  Phasor sum = {all(0), all(0), {all(0), all(0), all(0)}};
#pragma GCC unroll 8
  for (int corner = 0; corner < 8; ++corner) {
    const Gradient random = gradient_at(at[0], at[1], at[2], octave, corner);
    const Gradient way = {across.x + random.x * stray, across.y + random.y * stray, across.z + random.z * stray};
    Floats phase = way.dot(at[0].fraction - all(float(corner & 1)), at[1].fraction - all(float(corner >> 1 & 1)),
                           at[2].fraction - all(float(corner >> 2))) +
                   (random.x - random.z) * all(0.2F * 0x1p-31F);
    phase = phase - ((phase + all(0x1.8p23F)) - all(0x1.8p23F));
    const Floats weight = ((corner & 1) != 0 ? far.x : all(1) - far.x) * ((corner & 2) != 0 ? far.y : all(1) - far.y) *
                          ((corner & 4) != 0 ? far.z : all(1) - far.z);
    const Floats sine = weight * rough_sine(phase);
    sum = {sum.cosine + weight * rough_sine(all(0.25F) - hn::Abs(phase)),
           sum.sine + sine,
           {sum.fall.x + way.x * sine, sum.fall.y + way.y * sine, sum.fall.z + way.z * sine}};
  }
  return sum;
}

HWY_FLATTEN void sum_gullies(const NoisePoints& points, std::span<const Octave> octaves, float radius, float lift,
                             Hillsides& ground) {
  const auto load = [](const NoiseValues& values, std::size_t i) HWY_ATTR { return hn::Load(FloatTag(), &values[i]); };
  auto& [slope_x, slope_y, slope_z] = ground.slope;
  const auto keep = [&ground](std::size_t i, Floats x, Floats y, Floats z) HWY_ATTR {
    hn::Store(x, FloatTag(), &ground.slope[0][i]);
    hn::Store(y, FloatTag(), &ground.slope[1][i]);
    hn::Store(z, FloatTag(), &ground.slope[2][i]);
  };
  const auto coordinate = [](const std::uint32_t& fixed) HWY_ATTR {
    return signed_float(hn::Xor(hn::Load(WordTag(), &fixed), all_words(0x80000000U))) * all(0x1p-30F);
  };
  // As `fix_points` turns the points.
  for (std::size_t i = 0; i < points.count; i += hn::Lanes(FloatTag())) {
    const Gradient own = {load(slope_x, i) / all(7), load(slope_y, i) / all(7), load(slope_z, i) / all(7)};
    keep(i, own.dot(all(2), all(3), all(6)), own.dot(all(3), all(-6), all(2)), own.dot(all(6), all(2), all(-3)));
  }
  for (const Octave& octave : octaves) {
    const Floats per_metre = all(float(1 << (noise_unit_bits - octave.shift)) / radius);
    for (std::size_t i = 0; i < points.count; i += hn::Lanes(FloatTag())) {
      const Floats room = hn::Min(load(ground.room, i) * per_metre, all(1));
      const Floats strength = load(ground.strength, i) * all(octave.amplitude);
      const Floats height = strength * room * room * (all(3) - room - room);
      const Gradient up = {coordinate(points.x[i]), coordinate(points.y[i]), coordinate(points.z[i])};
      const Gradient slope = {load(slope_x, i), load(slope_y, i), load(slope_z, i)};
      const Gradient level = {up.y * slope.z - up.z * slope.y, up.z * slope.x - up.x * slope.z,
                              up.x * slope.y - up.y * slope.x};
      // Where the ground is too flat to say which way is down, the waves run any way.
      const Floats slight = strength * per_metre * all(1.6F) + all(1e-6F);
      const Floats scale = all(0.85F) / hn::Sqrt(level.dot(level.x, level.y, level.z) + slight * slight);
      const Phasor wave =
          blend_waves({split(&points.x[i], octave, 0), split(&points.y[i], octave, 1), split(&points.z[i], octave, 2)},
                      octave, {level.x * scale, level.y * scale, level.z * scale}, slight * scale);
      const Floats share = height / (hn::Abs(wave.cosine) + hn::Abs(wave.sine) + all(0.2F));
      add_to(ground.height, i, wave.cosine * share + height * all(lift));
      const Floats fall = share * per_metre * all(6);
      keep(i, slope.x - wave.fall.x * fall, slope.y - wave.fall.y * fall, slope.z - wave.fall.z * fall);
    }
  }
}

// A fixed rotation keeps the lattice from lining up with the equator and the meridians.
void fix_points(std::span<const Vec3> from, double steps, NoisePoints& into) {
  const auto fixed = [steps](double value) {
    return static_cast<std::uint32_t>(static_cast<std::int32_t>(value * steps)) ^ 0x80000000U;
  };
  for (std::size_t i = 0; i < from.size(); ++i) {
    const Vec3& p = from[i];
    into.x[i] = fixed(2 * p.x + 3 * p.y + 6 * p.z);
    into.y[i] = fixed(3 * p.x - 6 * p.y + 2 * p.z);
    into.z[i] = fixed(6 * p.x + 2 * p.y - 3 * p.z);
  }
  std::size_t axis = 0;
  for (auto* values : {&into.x, &into.y, &into.z}) {
    std::size_t end = from.size();
    for (; end % 16 != 0; ++end) (*values)[end] = (*values)[0];
    Words low = all_words(~0U);
    Words high = all_words(0);
    for (std::size_t i = 0; i < end; i += hn::Lanes(WordTag())) {
      low = hn::Min(low, hn::Load(WordTag(), &(*values)[i]));
      high = hn::Max(high, hn::Load(WordTag(), &(*values)[i]));
    }
    into.low[axis] = hn::GetLane(hn::MinOfLanes(WordTag(), low));
    into.high[axis++] = hn::GetLane(hn::MaxOfLanes(WordTag(), high));
  }
}

}  // namespace
}  // namespace terrella::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace terrella {

HWY_EXPORT(fix_points);
HWY_EXPORT(sum_gradient);
HWY_EXPORT(sum_ridged);
HWY_EXPORT(sum_craters);
HWY_EXPORT(sum_gullies);

NoisePoints::NoisePoints(std::span<const Vec3> points, double scale) : count(points.size()) {
  assert(count <= noise_batch);
  HWY_DYNAMIC_DISPATCH(fix_points)(points, scale * (1 << noise_unit_bits) / 7, *this);
}

Octave Octave::make(std::uint64_t seed, int halvings, double amplitude) {
  const int shift = std::clamp(noise_unit_bits - halvings, 1, noise_unit_bits);
  const std::uint64_t hash = mix(seed, static_cast<std::uint64_t>(halvings));
  const auto offset = [&](std::uint64_t axis) { return static_cast<std::uint32_t>(mix(hash, axis) >> (64 - shift)); };
  return {shift, static_cast<std::uint32_t>(hash), static_cast<float>(amplitude), {offset(0), offset(1), offset(2)}};
}

int halvings_to(double radius, double wavelength) {
  int halvings = 0;
  for (; radius > wavelength * std::numbers::sqrt2; radius /= 2) ++halvings;
  return halvings;
}

std::vector<Octave> make_octaves(std::uint64_t seed, int first, int last, double amplitude, double gain) {
  std::vector<Octave> octaves;
  for (int halvings = first; halvings <= last; ++halvings, amplitude *= gain)
    octaves.push_back(Octave::make(seed, halvings, amplitude));
  return octaves;
}

void add_gullies(const NoisePoints& points, std::span<const Octave> octaves, float radius, float lift,
                 Hillsides& ground) {
  HWY_DYNAMIC_DISPATCH(sum_gullies)(points, octaves, radius, lift, ground);
}

void add_gradient_noise(const NoisePoints& points, std::span<const Octave> octaves, NoiseValues& sum) {
  HWY_DYNAMIC_DISPATCH(sum_gradient)(points, octaves, sum);
}

void add_ridged_noise(const NoisePoints& points, std::span<const Octave> octaves, NoiseValues& sum) {
  HWY_DYNAMIC_DISPATCH(sum_ridged)(points, octaves, sum);
}

void add_craters(const NoisePoints& points, std::span<const Octave> octaves, NoiseValues& sum) {
  HWY_DYNAMIC_DISPATCH(sum_craters)(points, octaves, sum);
}

}  // namespace terrella
#endif
