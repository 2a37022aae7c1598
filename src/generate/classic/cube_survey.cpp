// Neighbouring samples on a Cartesian grid all lie in different directions, so asking the landscape about each would
// cost a whole chunk's noise for every slice. It is asked at every second sample, and the rest are interpolated.

#include <cstring>

#include "base/bits.hpp"
#include "generate/classic/survey.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "generate/classic/cube_survey.cpp"
#include <hwy/foreach_target.h>  // NOLINT(bugprone-suspicious-include)
#include <hwy/highway.h>

// These are plain loops, which the compiler vectorises for each target.
HWY_BEFORE_NAMESPACE();
namespace terrella::HWY_NAMESPACE {
namespace {

// The samples with even coordinates that surround a region.
struct EvenLattice {
  Int3 first;   // In pairs of samples.
  Int3 parity;  // Of the region's first sample.
  int size;

  explicit EvenLattice(const Region& region)
      : first(region.first >> 1),
        parity(region.first & 1),
        size((region.size + std::max({parity.x, parity.y, parity.z})) / 2 + 1) {}

  /// Lines are read whole vectors at a time, so that many values must follow the last.
  static constexpr std::size_t line_room = 12;

  static constexpr std::size_t most_points = std::size_t{11} * 11 * 11;

  int index(int x, int y, int z) const { return x + size * (y + size * z); }
};

// Averages along z, then y, then x, in every block, so that a sample's bits do not depend on the block.
void interpolate(const EvenLattice& lattice, const std::vector<float>& values, int size, Block::Samples<float>& into) {
  for_each_row(size, [&](int y, int z) {
    const int ly = y + lattice.parity.y;
    const int lz = z + lattice.parity.z;
    const auto line = [&](int dy, int dz) { return values.data() + lattice.index(0, (ly + dy) / 2, (lz + dz) / 2); };
    const std::array lines = {line(0, 0), line(0, 1), line(1, 0), line(1, 1)};
    const auto even = [&lines](std::size_t x) {
      return ((lines[0][x] + lines[1][x]) + (lines[2][x] + lines[3][x])) * 0.25F;
    };
    std::array<float, 2 * EvenLattice::line_room> full;
#pragma GCC unroll 0
    for (std::size_t x = 0; x < EvenLattice::line_room; ++x) {
      full[2 * x] = even(x);
      full[2 * x + 1] = (even(x) + even(x + 1)) * 0.5F;
    }
    std::memcpy(&into[Block::offset(0, y, z)], full.data() + lattice.parity.x, Block::row_stride * sizeof(float));
  });
}

// As `up_at`.
void find_directions(const Vec3* HWY_RESTRICT points, std::size_t count, Vec3* HWY_RESTRICT directions) {
  for (std::size_t i = 0; i < count; ++i) {
    const double length = glm::length(points[i]);
    const double divisor = length > 0 ? length : 1;
    directions[i].x = points[i].x / divisor;
    directions[i].y = (length > 0 ? points[i].y : 1) / divisor;
    directions[i].z = points[i].z / divisor;
  }
}

// Gives some samples their own ground.
void resample(const Landscape& landscape, const Block& block, std::span<const std::uint16_t> samples, Aspects aspects,
              Survey& survey) {
  std::array<Vec3, noise_batch> points;
  std::array<Vec3, noise_batch> directions;
  const std::size_t first = survey.grounds.size();
  survey.grounds.resize(first + samples.size());
  for (std::size_t done = 0; done < samples.size(); done += noise_batch) {
    const std::size_t count = std::min(noise_batch, samples.size() - done);
    for (std::size_t i = 0; i < count; ++i) {
      const int row = samples[done + i] / Block::row_stride;
      const Int3 at(samples[done + i] % Block::row_stride, row % Block::max_size, row / Block::max_size);
      points[i] = Vec3(block.region.first + at) * block.spacing;
    }
    find_directions(points.data(), count, directions.data());
    landscape.sample({directions.data(), count}, landscape.resolution(block.spacing),
                     std::span(survey.grounds).subspan(first + done, count), aspects);
  }
  for (std::size_t i = 0; i < samples.size(); ++i) {
    survey.ground[samples[i]] = std::uint16_t(first + i);
    survey.height[samples[i]] = survey.grounds[first + i].height;
  }
}

// Far terrain has few triangles to spare, so there every sample near the surface gets its own ground. Those that seem
// to be in the air get only a height, unless that shows them not to be.
void refine(const Landscape& landscape, const Block& block, Survey& survey) {
  const auto near = float(1.75 * block.spacing);
  const auto aloft = float(-0.25 * block.spacing);
  const Int3 first = block.region.first;
  const std::uint32_t in_row = (1U << block.region.size) - 1;
  const std::uint32_t odd = (first.x & 1) != 0 ? 0x55555 : 0xaaaaa;
  Block::Samples<std::uint16_t> high;
  Block::Samples<std::uint16_t> low;
  int high_count = 0;
  int low_count = 0;
  for_each_row(block.region.size, [&](int y, int z) {
    const int start = Block::offset(0, y, z);
    std::uint32_t are_near = 0;
#pragma GCC unroll 0
    for (int x = 0; x < Block::row_stride; ++x)
      are_near |= std::uint32_t{std::abs(survey.depth(start + x)) <= near} << x;
    are_near &= (((first.y + y) | (first.z + z)) & 1) != 0 ? in_row : in_row & odd;
    for_each_bit(are_near, [&](int x) {
      const int at = start + x;
      high[high_count] = low[low_count] = std::uint16_t(at);
      const int is_high = int{survey.depth(at) < aloft};
      high_count += is_high;
      low_count += 1 - is_high;
    });
  });
  const std::span<const std::uint16_t> in_air(high.data(), std::size_t(high_count));
  resample(landscape, block, in_air, {.strata = false, .cover = false}, survey);
  for (const std::uint16_t at : in_air) {
    low[low_count] = at;
    low_count += int{survey.depth(at) > aloft / 8};
  }
  resample(landscape, block, {low.data(), std::size_t(low_count)}, {}, survey);
}

HWY_FLATTEN void survey_grid(const Landscape& landscape, const Block& block, Aspects aspects, Survey& survey) {
  const Region& region = block.region;
  const EvenLattice lattice(region);
  const auto count = std::size_t(lattice.index(0, 0, lattice.size));
  std::array<Vec3, EvenLattice::most_points> point_room;
  std::array<Vec3, EvenLattice::most_points> direction_room;
  const std::span points(point_room.data(), count);
  const std::span directions(direction_room.data(), count);
  Vec3* next = points.data();
  for_each_point(lattice.first, lattice.first + lattice.size - 1,
                 [&](const Int3& at) { *next++ = Vec3(at) * (2 * block.spacing); });
  find_directions(points.data(), count, directions.data());

  std::vector<float> caves;
  const auto find_caves = [&] {
    caves.resize(count + EvenLattice::line_room);
    landscape.tunnels().sample(points, caves);
  };
  if (aspects.height && aspects.is_buried()) {
    find_caves();
    aspects.height =
        *std::min_element(caves.begin(), caves.end() - EvenLattice::line_room) < Survey::density_range * block.spacing;
  }
  survey.grounds.resize(count);
  landscape.sample(directions, landscape.resolution(block.spacing), survey.grounds, aspects);
  if (aspects.height) {
    std::vector<float> heights(count + EvenLattice::line_room);
    std::ranges::transform(survey.grounds, heights.begin(), &Ground::height);
    interpolate(lattice, heights, region.size, survey.height);
  } else {
    survey.height.fill(survey.grounds[0].height);
  }

  const double sea_level = landscape.planet().radius;
  std::array<double, Block::row_stride> along_squared{};
  std::array<std::uint16_t, Block::row_stride> in_line{};
  for (int x = 0; x < Block::row_stride; ++x) {
    const double along = (region.first.x + x) * block.spacing;
    along_squared.data()[x] = along * along;
    in_line.data()[x] = std::uint16_t(std::min((x + lattice.parity.x) / 2, lattice.size - 1));
  }
  for_each_row(region.size, [&](int y, int z) {
    const Vec3& origin = block.row(y, z).origin;
    const double aside = origin.y * origin.y + origin.z * origin.z;
    const int first = Block::offset(0, y, z);
    const int line = lattice.index(0, (y + lattice.parity.y) / 2, (z + lattice.parity.z) / 2);
    const auto fill = [&](int from, int to) {
#pragma GCC unroll 0
      for (int x = from; x < to; ++x)
        survey.altitude[first + x] = float(std::sqrt(along_squared.data()[x] + aside) - sea_level);
    };
    fill(0, chunk_size);
    if (region.size > chunk_size) {
      fill(chunk_size, Block::row_stride);
    } else {
      std::fill_n(&survey.altitude[first + chunk_size], Block::row_stride - chunk_size, 0);
    }
    for (int x = 0; x < Block::row_stride; ++x) survey.ground[first + x] = std::uint16_t(line + in_line.data()[x]);
  });
  if (region.level > 0) refine(landscape, block, survey);

  survey.sound(landscape, block);
  survey.has_caves = survey.has_caves && aspects.height;
  if (survey.has_caves) {
    if (caves.empty()) find_caves();
    interpolate(lattice, caves, region.size, survey.cave);
  }
  survey.cover_depth = region.level == 0 ? 1.5F : 2.5F;
}

}  // namespace
}  // namespace terrella::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace terrella {

HWY_EXPORT(survey_grid);

void survey_cubes(const Landscape& landscape, const Block& block, Aspects aspects, Survey& survey) {
  HWY_DYNAMIC_DISPATCH(survey_grid)(landscape, block, aspects, survey);
}

}  // namespace terrella
#endif
