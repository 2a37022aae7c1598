#include "core/noise.hpp"

#include <algorithm>
#include <cassert>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/noise.cpp"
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

// Three overlapping fields of the hash are the gradient, scaled by 2^31.
HWY_INLINE Floats corner(Words bits, Floats x, Floats y, Floats z) {
  const Words hash = scramble(bits);
  return signed_float(hash) * x + signed_float(hn::ShiftLeft<8>(hash)) * y + signed_float(hn::ShiftLeft<16>(hash)) * z;
}

HWY_INLINE Floats square_face(const Axis& x, const Axis& y, Words plane, Floats z) {
  const Floats x1 = x.fraction - all(1);
  const Floats y1 = y.fraction - all(1);
  const Words near = hn::Xor(plane, y.low);
  const Words far = hn::Xor(plane, y.high);
  const Floats along = fade(x.fraction);
  return lerp(lerp(corner(hn::Xor(near, x.low), x.fraction, y.fraction, z),
                   corner(hn::Xor(near, x.high), x1, y.fraction, z), along),
              lerp(corner(hn::Xor(far, x.low), x.fraction, y1, z), corner(hn::Xor(far, x.high), x1, y1, z), along),
              fade(y.fraction));
}

HWY_INLINE Floats gradient_noise(const NoisePoints& points, std::size_t i, const Octave& octave) {
  const Axis x = split(&points.x[i], octave, 0);
  const Axis y = split(&points.y[i], octave, 1);
  const Axis z = split(&points.z[i], octave, 2);
  const Words seed = all_words(octave.seed);
  return lerp(square_face(x, y, hn::Xor(z.low, seed), z.fraction),
              square_face(x, y, hn::Xor(z.high, seed), z.fraction - all(1)), fade(z.fraction)) *
         all(0x1p-31F);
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

void sum_gradient(const NoisePoints& points, std::span<const Octave> octaves, NoiseValues& sum) {
  for (const Octave& octave : octaves) {
    for (std::size_t i = 0; i < points.count; i += hn::Lanes(FloatTag())) {
      const Floats value = gradient_noise(points, i, octave) * all(octave.amplitude);
      hn::Store(hn::Load(FloatTag(), &sum[i]) + value, FloatTag(), &sum[i]);
    }
  }
}

void sum_ridged(const NoisePoints& points, std::span<const Octave> octaves, NoiseValues& sum) {
  for (std::size_t i = 0; i < points.count; i += hn::Lanes(FloatTag())) {
    Floats total = hn::Load(FloatTag(), &sum[i]);
    Floats weight = all(1);
    for (const Octave& octave : octaves) {
      const Floats slope = hn::Max(all(1) - hn::Abs(gradient_noise(points, i, octave)) * all(2), all(0));
      const Floats crest = slope * slope;
      total = total + (crest - all(0.45F)) * weight * all(octave.amplitude);
      weight = hn::Min(weight * all(0.45F) + crest * all(0.6F), all(1));
    }
    hn::Store(total, FloatTag(), &sum[i]);
  }
}

void sum_craters(const NoisePoints& points, std::span<const Octave> octaves, NoiseValues& sum) {
  for (const Octave& octave : octaves) {
    for (std::size_t i = 0; i < points.count; i += hn::Lanes(FloatTag())) {
      const Floats value = crater(points, i, octave) * all(octave.amplitude);
      hn::Store(hn::Load(FloatTag(), &sum[i]) + value, FloatTag(), &sum[i]);
    }
  }
}

}  // namespace
}  // namespace terrella::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace terrella {

HWY_EXPORT(sum_gradient);
HWY_EXPORT(sum_ridged);
HWY_EXPORT(sum_craters);

NoisePoints::NoisePoints(std::span<const Vec3> points, double scale) : count(points.size()) {
  assert(count <= noise_batch);
  // A fixed rotation keeps the lattice from lining up with the equator and the meridians.
  const double steps = scale * (1 << noise_unit_bits) / 7;
  const auto fixed = [steps](double value) {
    return static_cast<std::uint32_t>(static_cast<std::int32_t>(value * steps)) ^ 0x80000000U;
  };
  for (std::size_t i = 0; i < count; ++i) {
    const Vec3& p = points[i];
    x[i] = fixed(2 * p.x + 3 * p.y + 6 * p.z);
    y[i] = fixed(3 * p.x - 6 * p.y + 2 * p.z);
    z[i] = fixed(6 * p.x + 2 * p.y - 3 * p.z);
  }
  for (std::size_t i = count; i % 16 != 0; ++i) x[i] = y[i] = z[i] = 0;
}

Octave Octave::make(std::uint64_t seed, int halvings, double amplitude) {
  const int shift = std::clamp(noise_unit_bits - halvings, 1, noise_unit_bits);
  const std::uint64_t hash = mix(seed, static_cast<std::uint64_t>(halvings));
  const auto offset = [&](std::uint64_t axis) { return static_cast<std::uint32_t>(mix(hash, axis) >> (64 - shift)); };
  return {shift, static_cast<std::uint32_t>(hash), static_cast<float>(amplitude), {offset(0), offset(1), offset(2)}};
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
