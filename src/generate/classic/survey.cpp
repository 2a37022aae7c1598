#include "generate/classic/survey.hpp"

#include <cstddef>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "generate/classic/survey.cpp"
#include <hwy/foreach_target.h>  // NOLINT(bugprone-suspicious-include)
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace terrella::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::CappedTag<float, 16>;
using IntTag = hn::RebindToSigned<FloatTag>;
using Floats = hn::Vec<FloatTag>;
using Ints = hn::Vec<IntTag>;

HWY_INLINE Floats all(float value) { return hn::Set(FloatTag(), value); }
HWY_INLINE Ints all_ints(int value) { return hn::Set(IntTag(), value); }
HWY_INLINE Floats load(const float& first) { return hn::LoadU(FloatTag(), &first); }
HWY_INLINE Ints to_ints(Floats values) { return hn::ConvertTo(IntTag(), values); }
HWY_INLINE Ints choose(hn::Mask<FloatTag> mask, Ints yes, Ints no) {
  return hn::IfThenElse(hn::RebindMask(IntTag(), mask), yes, no);
}

template <typename Byte>
HWY_INLINE void store(Ints values, Byte& first) {
  const hn::Rebind<Byte, IntTag> tag;
  hn::StoreU(hn::DemoteTo(tag, values), tag, &first);
}

HWY_INLINE Ints encode_shore(const Landscape::Shore& shore, Floats height) {
  const Floats above = height - all(shore.margin);
  const Floats size = hn::Min(all(1) + hn::Sqrt(hn::Abs(above) * all(shore.scale)), all(127));
  const Ints whole = choose(above < all(shore.inland), to_ints(size), all_ints(127));
  return choose(above < all(0), hn::Neg(whole), whole);
}

// The four bytes at some place in each of some grounds. Plumb rows have one ground each, so a vector has at most two.
template <bool IsPlumb>
HWY_INLINE Ints read_grounds(const Survey& survey, int first, std::size_t place) {
  const auto* words = reinterpret_cast<const std::uint8_t*>(survey.grounds.data()) + place;
  const auto word = [&](std::size_t lane) HWY_ATTR {
    std::int32_t value = 0;
    std::memcpy(&value, words + sizeof(Ground) * survey.ground[first + int(lane)], sizeof value);
    return value;
  };
  if constexpr (IsPlumb) {
    return hn::IfThenElse(hn::FirstN(IntTag(), std::size_t(Block::row_stride - first % Block::row_stride)),
                          all_ints(word(0)), all_ints(word(hn::Lanes(IntTag()) - 1)));
  } else {
    const Ints numbers = hn::PromoteTo(IntTag(), hn::LoadU(hn::Rebind<std::uint16_t, IntTag>(), &survey.ground[first]));
    return hn::GatherOffset(IntTag(), reinterpret_cast<const std::int32_t*>(words), numbers * all_ints(sizeof(Ground)));
  }
}

HWY_INLINE Ints rock_of(const Landscape::Strata& strata, Ints number) {
  static_assert(Landscape::stratum_count == 32);
#if HWY_TARGET == HWY_SCALAR
  return all_ints(int(strata[std::size_t(hn::GetLane(number))]));
#else
  const hn::Repartition<std::uint8_t, IntTag> bytes;
  const auto* table = reinterpret_cast<const std::uint8_t*>(strata.data());
  const Ints within = hn::And(number, all_ints(15));
  const Ints rock = hn::IfThenElse(number < all_ints(16), hn::TableLookupBytes(hn::LoadDup128(bytes, table), within),
                                   hn::TableLookupBytes(hn::LoadDup128(bytes, table + 16), within));
  return hn::And(rock, all_ints(255));
#endif
}

template <bool IsPlumb>
HWY_INLINE void fill_samples(const Landscape& landscape, const Survey& survey, Block& block) {
  const Landscape::Shore shore = landscape.shore(block.spacing);
  const Landscape::CaveLimits limits = landscape.cave_limits();
  alignas(16) const Landscape::Strata strata = landscape.strata();
  const Floats per_metre = all(1 / float(block.spacing));
  const float cover = float(block.spacing) * survey.cover_depth;
  const Floats thickness = all(std::max(2.5F, 2 * cover));
  const Floats shallow = all(survey.topsoil_depth(landscape, block));
  const bool has_caves = survey.has_caves;

  const auto materials = [&](int i, Floats depth, hn::Mask<FloatTag> is_ground) HWY_ATTR {
    if (hn::AllFalse(FloatTag(), is_ground)) return all_ints(0);
    const auto real = [&](std::size_t place)
                          HWY_ATTR { return hn::BitCast(FloatTag(), read_grounds<IsPlumb>(survey, i, place)); };
    // Adding 2^22 makes it positive, so that it rounds down.
    const Ints stratum =
        to_ints((load(survey.altitude[i]) + real(offsetof(Ground, strata_shift))) / thickness + all(0x1p22F));
    Ints material = rock_of(strata, hn::And(stratum, all_ints(Landscape::stratum_count - 1)));
    if (const auto is_topsoil = hn::And(is_ground, depth < shallow); !hn::AllFalse(FloatTag(), is_topsoil)) {
      static_assert(offsetof(Ground, soil) == offsetof(Ground, cover) + 1);
      const Ints both = read_grounds<IsPlumb>(survey, i, offsetof(Ground, cover));
      material =
          choose(hn::And(is_topsoil, depth < real(offsetof(Ground, soil_depth))), hn::ShiftRight<8>(both), material);
      material = hn::And(choose(depth < all(cover), both, material), all_ints(255));
    }
    return choose(is_ground, material, all_ints(0));
  };

  const int lanes = int(hn::Lanes(FloatTag()));
  const int count = block.region.size * Block::row_stride;
  for (int z = 0; z < block.region.size; ++z) {
    // The last vector overlaps the one before.
    for (int next = 0; next < count; next += lanes) {
      const int i = Block::offset(0, 0, z) + std::min(next, count - lanes);
      const Floats height = load(survey.height[i]);
      const Floats depth = height - load(survey.altitude[i]);
      Floats within = depth;
      // As CaveLimits::apply, and then encode_density.
      if (has_caves) {
        const Floats closed = hn::Max(depth + all(4) - all(limits.floor), all(limits.shore) - height);
        within = hn::Min(depth, hn::Max(load(survey.cave[i]), closed));
      }
      const Floats density = hn::Min(hn::Max(all(128) + within * per_metre * all(density_per_cell), all(0)), all(255));
      store(encode_shore(shore, height), block.shore[i]);
      store(to_ints(density), block.density[i]);
      store(materials(i, depth, density >= all(128)), block.material[i]);
    }
  }
}

HWY_FLATTEN void fill_slices(const Landscape& landscape, const Survey& survey, Block& block) {
  survey.is_plumb ? fill_samples<true>(landscape, survey, block) : fill_samples<false>(landscape, survey, block);
}

// Returns the greatest height.
HWY_FLATTEN float find_depths(Survey& survey, int size) {
  Floats least = all(HUGE_VALF);
  Floats most = all(-HUGE_VALF);
  Floats highest = most;
  const int lanes = int(hn::Lanes(FloatTag()));
  const auto own = hn::FirstN(FloatTag(), std::size_t(size));
  for_each_row(size, [&](int y, int z) HWY_ATTR {
    for (int next = 0; next < size; next += lanes) {
      const int i = Block::offset(std::max(std::min(next, size - lanes), 0), y, z);
      const Floats depth = load(survey.height[i]) - load(survey.altitude[i]);
      least = hn::Min(least, depth);
      most = hn::Max(most, depth);
      highest = hn::Max(highest, load(survey.height[i]));
    }
  });
  const auto greatest = [&own](Floats values) HWY_ATTR {
    return hn::GetLane(hn::MaxOfLanes(FloatTag(), hn::IfThenElse(own, values, all(-HUGE_VALF))));
  };
  survey.shallowest = -greatest(hn::Neg(least));
  survey.deepest = greatest(most);
  return greatest(highest);
}

}  // namespace
}  // namespace terrella::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace terrella {

HWY_EXPORT(fill_slices);
HWY_EXPORT(find_depths);

void Survey::sound(const Landscape& landscape, const Block& block) {
  const float highest = HWY_DYNAMIC_DISPATCH(find_depths)(*this, block.region.size);
  const float range = (density_range + 1) * float(block.spacing);
  has_caves = landscape.cave_depth() > 0 && block.spacing <= Landscape::max_cave_spacing &&
              may_reach(-range, float(landscape.cave_depth()) + range) &&
              highest > landscape.cave_limits().shore - range;
}

void fill_block(const Landscape& landscape, const Survey& survey, Block& block) {
  HWY_DYNAMIC_DISPATCH(fill_slices)(landscape, survey, block);
}

}  // namespace terrella
#endif
