#include "generate/classic/survey.hpp"

#include "generate/slice_filter.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "generate/classic/survey.cpp"
#include <hwy/foreach_target.h>  // NOLINT(bugprone-suspicious-include)
#include <hwy/highway.h>

// These are plain loops over whole slices, which the compiler vectorises for each target.
HWY_BEFORE_NAMESPACE();
namespace terrella::HWY_NAMESPACE {
namespace {

using Slice = std::array<float, Block::slice_stride>;

void fill_shore(const Landscape::Shore shore, const float* HWY_RESTRICT height, int count,
                std::int8_t* HWY_RESTRICT into) {
  for (int i = 0; i < count; ++i) into[i] = shore.encode(height[i]);
}

void fill_density(const Landscape::CaveLimits limits, const Survey& survey, int first, int count, float per_metre,
                  std::uint8_t* HWY_RESTRICT into) {
  const float* HWY_RESTRICT height = &survey.height[first];
  const float* HWY_RESTRICT altitude = &survey.altitude[first];
  const float* HWY_RESTRICT cave = &survey.cave[first];
  if (!survey.has_caves) {
    for (int i = 0; i < count; ++i) into[i] = encode_density((height[i] - altitude[i]) * per_metre);
    return;
  }
  for (int i = 0; i < count; ++i) {
    const float depth = height[i] - altitude[i];
    into[i] = encode_density(std::min(depth, limits.apply(cave[i], depth, height[i])) * per_metre);
  }
}

// Each solid sample gets the number of its stratum, and the rest get one past the last.
void number_strata(const Slice& shifts, const float* HWY_RESTRICT altitude, const std::uint8_t* HWY_RESTRICT density,
                   int count, float thickness, std::uint8_t* HWY_RESTRICT into) {
  for (int i = 0; i < count; ++i) {
    const auto stratum = std::uint8_t(Landscape::stratum_at(altitude[i] + shifts.data()[i], thickness));
    into[i] = is_solid(density[i]) ? stratum : std::uint8_t{Landscape::stratum_count};
  }
}

void look_up_strata(const Landscape::Strata& strata, int count, std::uint8_t* HWY_RESTRICT numbers) {
  int i = 0;
#if HWY_TARGET != HWY_SCALAR
  static_assert(Landscape::stratum_count == 32);
  namespace hn = hwy::HWY_NAMESPACE;
  const hn::FixedTag<std::int8_t, 16> tag;
  const auto* table = reinterpret_cast<const std::int8_t*>(strata.data());
  for (; i + 16 <= count; i += 16) {
    auto* at = reinterpret_cast<std::int8_t*>(numbers + i);
    const auto number = hn::LoadU(tag, at);
    const auto within = hn::And(number, hn::Set(tag, 15));
    const auto rock =
        hn::IfThenElse(hn::Lt(number, hn::Set(tag, 16)), hn::TableLookupBytes(hn::LoadU(tag, table), within),
                       hn::TableLookupBytes(hn::LoadU(tag, table + 16), within));
    hn::StoreU(hn::IfThenElseZero(hn::Lt(number, hn::Set(tag, 32)), rock), tag, at);
  }
#endif
  for (; i < count; ++i) numbers[i] = std::uint8_t(strata[numbers[i]]);
}

void fill_materials(const Landscape& landscape, const Survey& survey, int z, Block& block) {
  const int size = block.region.size;
  const int first = Block::offset(0, 0, z);
  const int count = size * Block::row_stride;
  const float cover = float(block.spacing) * survey.cover_depth;
  const Ground* grounds = survey.grounds.data();
  const std::uint16_t* ground = &survey.ground[first];
  std::uint8_t* HWY_RESTRICT material = &block.material[first];

  Slice shifts;
  for (int i = 0; i < count; ++i) shifts.data()[i] = grounds[ground[i]].strata_shift;
  number_strata(shifts, &survey.altitude[first], &block.density[first], count, std::max(2.5F, 2 * cover), material);
  look_up_strata(landscape.strata(), count, material);

  const float shallow = std::max(cover, float(landscape.deepest_soil()));
  if (survey.shallowest >= shallow) return;
  const auto is_topsoil = [&](int i) { return int{material[i] != 0} & int{survey.depth(first + i) < shallow}; };
  for_each_in_slice_if(count, is_topsoil, [&](int i) {
    const float depth = survey.depth(first + i);
    const Ground& above = grounds[ground[i]];
    const std::uint8_t under = depth < above.soil_depth ? std::uint8_t(above.soil) : material[i];
    material[i] = depth < cover ? std::uint8_t(above.cover) : under;
  });
}

void fill_slices(const Landscape& landscape, const Survey& survey, Block& block) {
  const int count = block.region.size * Block::row_stride;
  for (int z = 0; z < block.region.size; ++z) {
    const int first = Block::offset(0, 0, z);
    fill_shore(landscape.shore(block.spacing), &survey.height[first], count, &block.shore[first]);
    fill_density(landscape.cave_limits(), survey, first, count, 1 / float(block.spacing), &block.density[first]);
    if (survey.deepest < -float(block.spacing)) {
      std::fill_n(&block.material[first], count, 0);
    } else {
      fill_materials(landscape, survey, z, block);
    }
  }
}

}  // namespace
}  // namespace terrella::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace terrella {

HWY_EXPORT(fill_slices);

void Survey::sound(const Landscape& landscape, const Block& block) {
  std::array<float, Block::row_stride> least;
  std::array<float, Block::row_stride> most;
  least.fill(HUGE_VALF);
  most.fill(-HUGE_VALF);
  for_each_row(block.region.size, [&](int y, int z) {
    const int first = Block::offset(0, y, z);
#pragma GCC unroll 0
    for (int x = 0; x < Block::row_stride; ++x) {
      const float here = depth(first + x);
      least.data()[x] = here < least.data()[x] ? here : least.data()[x];
      most.data()[x] = here > most.data()[x] ? here : most.data()[x];
    }
  });
  shallowest = *std::min_element(least.begin(), least.begin() + block.region.size);
  deepest = *std::max_element(most.begin(), most.begin() + block.region.size);

  const float range = (density_range + 1) * float(block.spacing);
  has_caves = landscape.cave_depth() > 0 && block.spacing <= Landscape::max_cave_spacing &&
              may_reach(-range, float(landscape.cave_depth()) + range);
}

void fill_block(const Landscape& landscape, const Survey& survey, Block& block) {
  HWY_DYNAMIC_DISPATCH(fill_slices)(landscape, survey, block);
}

}  // namespace terrella
#endif
