// Neighbouring samples on a Cartesian grid all lie in different directions, so asking the landscape about each would
// cost a whole chunk's noise for every slice. It is asked at every second sample, and the rest are interpolated.

#include <bit>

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

namespace hn = hwy::HWY_NAMESPACE;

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

  static constexpr std::size_t most_lines = std::size_t{11} * 11;
  static constexpr std::size_t most_points = most_lines * 11;

  int index(int x, int y, int z) const { return x + size * (y + size * z); }
  /// The number of the one that serves a row of samples.
  int line(int y, int z) const { return (y + parity.y) / 2 + size * ((z + parity.z) / 2); }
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
    // It runs on into the next row, which is written later.
    float* HWY_RESTRICT row = &into[Block::offset(0, y, z)];
    if (lattice.parity.x == 0) {
#pragma GCC unroll 0
      for (std::size_t x = 0; x < EvenLattice::line_room; ++x)
        row[2 * x] = even(x), row[2 * x + 1] = (even(x) + even(x + 1)) * 0.5F;
    } else {
#pragma GCC unroll 0
      for (std::size_t x = 0; x < EvenLattice::line_room; ++x)
        row[2 * x] = (even(x) + even(x + 1)) * 0.5F, row[2 * x + 1] = even(x + 1);
    }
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

// A bit for each sample of a row whose depth is in a range.
HWY_INLINE std::uint32_t samples_between(const Survey& survey, int start, float least, float most) {
  const hn::CappedTag<float, 16> tag;
  const int lanes = int(hn::Lanes(tag));
  std::uint32_t found = 0;
  for (int next = 0; next < Block::row_stride; next += lanes) {
    const int x = std::min(next, Block::row_stride - lanes);
    const auto depth = hn::LoadU(tag, &survey.height[start + x]) - hn::LoadU(tag, &survey.altitude[start + x]);
    std::array<std::uint8_t, 8> bits{};
    hn::StoreMaskBits(tag, hn::And(depth >= hn::Set(tag, least), depth <= hn::Set(tag, most)), bits.data());
    found |= std::uint32_t(std::bit_cast<std::uint64_t>(bits)) << x;
  }
  return found;
}

// The points of the lattice from which any sample that is within a distance of a cave is interpolated, and a few more.
std::vector<std::uint16_t> near_caves(const EvenLattice& lattice, const std::vector<float>& caves, double distance) {
  const int count = lattice.index(0, 0, lattice.size);
  constexpr int margin = EvenLattice::most_lines;
  using Flags = std::array<std::uint8_t, EvenLattice::most_points + 2 * EvenLattice::most_lines>;
  Flags near{};
  for (int i = 0; i < count; ++i) near.data()[margin + i] = caves.data()[i] < distance ? 1 : 0;
  for (const int stride : {1, lattice.size, lattice.size * lattice.size}) {
    const Flags was = near;
    for (int i = margin; i < margin + count; ++i) near.data()[i] |= was.data()[i - stride] | was.data()[i + stride];
  }
  std::vector<std::uint16_t> chosen(std::size_t(count) + 1);
  std::size_t found = 0;
  for (int i = 0; i < count; ++i) {
    chosen[found] = std::uint16_t(i);
    found += near.data()[margin + i];
  }
  chosen.resize(found);
  return chosen;
}

// Adds to a survey's grounds. If it can, it leaves their strata and cover until it is known which of them show.
class GroundFinder {
 public:
  GroundFinder(const Landscape& landscape, const Block& block, bool wants_cover, Survey& survey)
      : landscape_(landscape),
        block_(block),
        survey_(survey),
        resolution_(landscape.resolution(block.spacing)),
        covers_later_(wants_cover && landscape.can_cover_later()) {
    const std::size_t usual = EvenLattice::most_points * (block.region.level > 0 ? 3 : 1);
    survey_.grounds.reserve(usual);
    directions_.reserve(usual);
    reliefs_.reserve(usual);
    own_depths_.reserve(usual - EvenLattice::most_points);
  }

  bool covers_later() const { return covers_later_; }

  void add(std::span<const Vec3> points, Aspects aspects) {
    const std::size_t first = survey_.grounds.size();
    survey_.grounds.resize(first + points.size());
    directions_.resize(survey_.grounds.size());
    reliefs_.resize(survey_.grounds.size());
    find_directions(points.data(), points.size(), directions_.data() + first);
    const std::span directions = std::span(directions_).subspan(first, points.size());
    const std::span made = std::span(survey_.grounds).subspan(first);
    covers_later_ ? landscape_.sample_bare(directions, resolution_, made, std::span(reliefs_).subspan(first))
                  : landscape_.sample(directions, resolution_, made, aspects);
  }

  // To some grounds that were added without.
  void add_heights(std::span<const std::uint16_t> chosen) {
    std::vector<Vec3> directions(chosen.size());
    std::ranges::transform(chosen, directions.begin(), [this](std::size_t i) { return directions_[i]; });
    std::vector<Ground> found(chosen.size());
    landscape_.sample(directions, resolution_, found, {.strata = false, .cover = false});
    for (std::size_t i = 0; i < chosen.size(); ++i) survey_.grounds[chosen[i]].height = found[i].height;
  }

  // Gives some samples their own ground.
  void resample(std::span<const std::uint16_t> samples, Aspects aspects) {
    std::array<Vec3, noise_batch> points;
    for (std::size_t done = 0; done < samples.size(); done += noise_batch) {
      const std::span some = samples.subspan(done, std::min(noise_batch, samples.size() - done));
      for (std::size_t i = 0; i < some.size(); ++i) {
        const int row = some[i] / Block::row_stride;
        const Int3 at(some[i] % Block::row_stride, row % Block::max_size, row / Block::max_size);
        points[i] = Vec3(block_.region.first + at) * block_.spacing;
      }
      std::size_t number = survey_.grounds.size();
      add({points.data(), some.size()}, aspects);
      for (const std::uint16_t at : some) {
        survey_.ground[at] = std::uint16_t(number);
        survey_.height[at] = survey_.grounds[number++].height;
        own_depths_.push_back(survey_.depth(at));
      }
    }
  }

  // A solid sample shows its ground's strata, and a shallow one its cover too.
  void finish(const EvenLattice& lattice) {
    const auto air = float(-0.01 * block_.spacing);
    const float shallow = survey_.topsoil_depth(landscape_, block_);
    if (!covers_later_ || survey_.deepest <= air) return;
    constexpr std::uint8_t strata = 1;
    constexpr std::uint8_t cover = 2;
    std::vector<std::uint8_t> needs(survey_.grounds.size());
    std::ranges::transform(own_depths_, needs.data() + lattice.index(0, 0, lattice.size),
                           [=](float depth) { return std::uint8_t(int{depth >= air} << int{depth <= shallow}); });

    // A point of the lattice serves two samples in each of up to four rows.
    std::array<std::uint32_t, EvenLattice::most_lines> solid{};
    std::array<std::uint32_t, EvenLattice::most_lines> near{};
    const std::uint32_t in_row = (1U << block_.region.size) - 1;
    for_each_row(block_.region.size, [&](int y, int z) {
      const int start = Block::offset(0, y, z);
      const int line = lattice.line(y, z);
      solid.data()[line] |= in_row & samples_between(survey_, start, air, HUGE_VALF);
      near.data()[line] |= in_row & samples_between(survey_, start, air, shallow);
    });
    for (int line = 0; line < lattice.size * lattice.size; ++line) {
      for (int x = 0; x < lattice.size; ++x) {
        const auto has = [&](std::uint32_t samples) { return int{(samples << lattice.parity.x >> 2 * x & 3) != 0}; };
        needs.data()[line * lattice.size + x] = std::uint8_t(has(solid.data()[line]) + has(near.data()[line]));
      }
    }

    std::vector<std::uint16_t> chosen(needs.size() + 1);
    std::size_t count = 0;
    const auto choose = [&](std::uint8_t need) {
      for (std::size_t i = 0; i < needs.size(); ++i) {
        chosen[count] = std::uint16_t(i);
        count += needs[i] == need ? 1 : 0;
      }
      return count;
    };
    const std::size_t covered = choose(cover);
    choose(strata);
    landscape_.cover_later({chosen.data(), count}, covered, directions_, resolution_, reliefs_, survey_.grounds);
  }

 private:
  const Landscape& landscape_;
  const Block& block_;
  Survey& survey_;
  double resolution_;
  bool covers_later_;
  // For each ground.
  std::vector<Vec3> directions_;
  std::vector<Landscape::Relief> reliefs_;
  std::vector<float> own_depths_;  // Of the samples that have their own.
};

// Far terrain has few triangles to spare, so there every sample near the surface gets its own ground. Those that seem
// to be in the air get only a height, unless that shows them not to be.
void refine(GroundFinder& grounds, const Block& block, const Survey& survey) {
  const auto near = float(1.75 * block.spacing);
  const float aloft = grounds.covers_later() ? -HUGE_VALF : float(-0.25 * block.spacing);
  const Int3 first = block.region.first;
  const std::uint32_t in_row = (1U << block.region.size) - 1;
  const std::uint32_t odd = (first.x & 1) != 0 ? 0x55555 : 0xaaaaa;
  Block::Samples<std::uint16_t> high;
  Block::Samples<std::uint16_t> low;
  int high_count = 0;
  int low_count = 0;
  for_each_row(block.region.size, [&](int y, int z) {
    const int start = Block::offset(0, y, z);
    std::uint32_t are_near = samples_between(survey, start, -near, near);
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
  grounds.resample(in_air, {.strata = false, .cover = false});
  for (const std::uint16_t at : in_air) {
    low[low_count] = at;
    low_count += int{survey.depth(at) > aloft / 8};
  }
  grounds.resample({low.data(), std::size_t(low_count)}, {});
}

HWY_FLATTEN void survey_grid(const Landscape& landscape, const Block& block, Aspects aspects, Survey& survey) {
  const Region& region = block.region;
  const EvenLattice lattice(region);
  const auto count = std::size_t(lattice.index(0, 0, lattice.size));
  std::array<Vec3, EvenLattice::most_points> point_room;
  const std::span points(point_room.data(), count);
  Vec3* next = points.data();
  for_each_point(lattice.first, lattice.first + lattice.size - 1,
                 [&](const Int3& at) { *next++ = Vec3(at) * (2 * block.spacing); });

  std::vector<float> caves;
  const auto find_caves = [&] {
    caves.resize(count + EvenLattice::line_room);
    landscape.tunnels().sample(points, caves);
  };
  GroundFinder grounds(landscape, block, aspects.cover, survey);
  if (aspects.height && aspects.is_buried()) {
    find_caves();
    grounds.add(points, {.height = false, .cover = false});
    const std::vector<std::uint16_t> near = near_caves(lattice, caves, Survey::density_range * block.spacing);
    grounds.add_heights(near);
    aspects.height = !near.empty();
  } else {
    grounds.add(points, aspects);
  }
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
    const int line = lattice.line(y, z) * lattice.size;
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
  if (region.level > 0) refine(grounds, block, survey);

  survey.sound(landscape, block);
  survey.has_caves = survey.has_caves && aspects.height;
  if (survey.has_caves) {
    if (caves.empty()) find_caves();
    interpolate(lattice, caves, region.size, survey.cave);
  }
  survey.cover_depth = region.level == 0 ? 1.5F : 2.5F;
  grounds.finish(lattice);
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
