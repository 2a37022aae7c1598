// Lays edits over a generated block. The overlays' values are first gathered at the block's samples, so that the rest
// can work on long runs of them.

#include <absl/container/inlined_vector.h>

#include <cstring>

#include "voxel/edits/overlay.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "voxel/edits/block_overlays.cpp"
#include <hwy/foreach_target.h>  // NOLINT(bugprone-suspicious-include)
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace terrella::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using ShortTag = hn::CappedTag<std::int16_t, 32>;
using ByteTag = hn::Rebind<std::uint8_t, ShortTag>;
using Shorts = hn::Vec<ShortTag>;

constexpr int lanes = int(hn::MaxLanes(ShortTag()));

// Each slice has an empty row after it, and the slices have an empty one on either side, so that every sample has six
// neighbours.
struct Changes {
  static constexpr int slice_stride = Block::slice_stride + Block::row_stride;
  static constexpr int offset(int y, int z) { return y * Block::row_stride + (z + 1) * slice_stride; }

  std::array<std::int16_t, std::size_t{slice_stride} * (Block::max_size + 2)> density;
  std::array<std::uint8_t, std::size_t{slice_stride} * (Block::max_size + 2)> material;
  std::uint32_t slices = 0;  // A bit for each that has any. Until one has, the rest is not initialised.
};

// The overlays that one row of a block runs through.
struct Line {
  ChunkKey first;
  std::array<const Overlay*, 3> overlays{};
};

HWY_INLINE void copy_run(const Overlay* overlay, int cell, int count, int at, Changes& changes) {
  if (overlay == nullptr) return;
  std::memcpy(changes.density.data() + at, overlay->density.data() + cell, std::size_t(count) * sizeof(std::int16_t));
  std::memcpy(changes.material.data() + at, overlay->material.data() + cell, std::size_t(count));
}

// `skipped` cells of a row's first chunk lie before the block.
HWY_INLINE void copy_row(const Line& line, int cell, int skipped, int size, int at, Changes& changes) {
  const int first = std::min(chunk_size - skipped, size);
  const int second = std::min(chunk_size, size - first);
  copy_run(line.overlays[0], cell + skipped, first, at, changes);
  copy_run(line.overlays[1], cell, second, at + first, changes);
  copy_run(line.overlays[2], cell, size - first - second, at + first + second, changes);
}

void gather_changes(const OverlayLookup& lookup, const Block& block, Changes& changes) {
  const Region& region = block.region;
  const int skipped = region.first.x & (chunk_size - 1);
  const bool is_mesh_region = skipped == chunk_size - 1 && region.size == Block::max_size;
  absl::InlinedVector<Line, 12> lines;
  const auto find_line = [&](const ChunkKey& first) HWY_ATTR {
    const auto found = std::ranges::find(lines, first, &Line::first);
    if (found != lines.end()) return *found;
    Line& made = lines.emplace_back(Line{first});
    for (int i = 0; i * chunk_size < skipped + region.size; ++i)
      made.overlays.data()[i] = lookup({first.patch, first.level, first.x + i, first.y, first.z});
    return made;
  };
  Line line = {{.patch = UINT8_MAX}};
  for (int z = 0; z < region.size; ++z) {
    for (int y = 0; y < region.size; ++y) {
      const Row& row = block.row(y, z);
      if (row.patch != line.first.patch || row.y >> 4 != line.first.y || row.z >> 4 != line.first.z)
        line = find_line(ChunkKey::of(row.patch, region.level, Int3(region.first.x, row.y, row.z) >> 4));
      if (line.overlays[0] == nullptr && line.overlays[1] == nullptr && line.overlays[2] == nullptr) continue;
      if (changes.slices == 0) changes = {};
      changes.slices |= 1U << z;
      const int cell = cell_index(Int3(0, row.y, row.z) & (chunk_size - 1));
      // Runs of known length are copied with no call.
      is_mesh_region ? copy_row(line, cell, chunk_size - 1, Block::max_size, Changes::offset(y, z), changes)
                     : copy_row(line, cell, skipped, region.size, Changes::offset(y, z), changes);
    }
  }
}

HWY_INLINE Shorts all(int value) { return hn::Set(ShortTag(), std::int16_t(value)); }
HWY_INLINE Shorts load(const std::int16_t* from) { return hn::LoadU(ShortTag(), from); }
HWY_INLINE Shorts load(const std::uint8_t* from) { return hn::PromoteTo(ShortTag(), hn::LoadU(ByteTag(), from)); }
// Clamps each to a byte's range.
HWY_INLINE void store(Shorts values, std::uint8_t* into) {
  hn::StoreU(hn::DemoteTo(ByteTag(), values), ByteTag(), into);
}

struct Samples {
  Shorts density;
  Shorts material;
};

HWY_INLINE Samples change_finest(const Changes& changes, int at, const Samples& natural) {
  return {hn::SaturatedAdd(natural.density, load(changes.density.data() + at)),
          hn::Xor(natural.material, load(changes.material.data() + at))};
}

// A coarse level's ground is not quite where the finest level's is. A sample between the two has nothing dug out of it
// when the ground below is removed, and would be left floating over the crater. So samples near the natural surface
// follow whichever neighbour has changed the most. Bedrock never changes, though its sample stands for cells that do.
HWY_INLINE Samples change_coarse(const Changes& changes, int at, const Samples& natural, bool has_plumb_rows) {
  const std::int16_t* own = changes.density.data() + at;
  // The ground below a sample may lie along any axis, unless rows are plumb.
  const int dy = has_plumb_rows ? 0 : Block::row_stride;
  const int dz = has_plumb_rows ? 0 : Changes::slice_stride;
  const Shorts here = load(own);
  Shorts least = here;
  Shorts most = here;
  for (const int step : {1, dy, dz}) {
    least = hn::Min(least, hn::Min(load(own - step), load(own + step)));
    most = hn::Max(most, hn::Max(load(own - step), load(own + step)));
  }
  constexpr int crust = int(density_per_cell);
  const Shorts if_solid = hn::IfThenElse(hn::And(natural.density < all(128 + crust), here < all(1)), least, here);
  const Shorts if_air = hn::IfThenElse(hn::And(natural.density > all(127 - crust), here > all(-1)), most, here);
  const auto is_bedrock = natural.material == all(int(Material::bedrock));
  const Shorts eighths = hn::IfThenZeroElse(is_bedrock, hn::IfThenElse(natural.density > all(127), if_solid, if_air));
  static_assert(Overlay::coarse_scale == 8);
  const Shorts density = natural.density + hn::ShiftRight<3>(eighths + hn::And(hn::ShiftRight<15>(eighths), all(7)));
  // For the same reason, what was built or laid may be in the next sample, and one that has changed shows that.
  const std::uint8_t* paint = changes.material.data() + at;
  Shorts beside = all(0);
  for (const int step : {1, Block::row_stride, Changes::slice_stride})
    beside = hn::Max(beside, hn::Max(load(paint - step), load(paint + step)));
  const auto borrows = hn::And(load(paint) == all(0), hn::Or(natural.material == all(0), eighths != all(0)));
  const Shorts painted = hn::IfThenElse(borrows, beside, load(paint));
  const Shorts shown = hn::IfThenElse(hn::Or(painted == all(0), is_bedrock), natural.material, painted);
  return {density, hn::IfThenElse(hn::And(shown == all(0), density > all(127)), all(int(Material::stone)), shown)};
}

void overlay_block(const OverlayLookup& lookup, bool has_plumb_rows, Block& block) {
  Changes changes;
  gather_changes(lookup, block, changes);
  const bool is_finest = block.region.level == 0;
  const std::uint32_t slices = changes.slices | (is_finest ? 0 : changes.slices << 1 | changes.slices >> 1);
  const int last = block.region.size * Block::row_stride - lanes;
  for (int z = 0; z < block.region.size; ++z) {
    if ((slices >> z & 1) == 0) continue;
    std::uint8_t* const density = &block.density[Block::offset(0, 0, z)];
    std::uint8_t* const material = &block.material[Block::offset(0, 0, z)];
    const auto changed = [&](int i) HWY_ATTR {
      const Samples natural = {load(density + i), load(material + i)};
      const int at = Changes::offset(0, z) + i;
      return is_finest ? change_finest(changes, at, natural) : change_coarse(changes, at, natural, has_plumb_rows);
    };
    // The last vector overlaps the one before, so it is read first.
    const Samples end = changed(last);
    for (int i = 0; i < last; i += lanes) {
      const Samples made = changed(i);
      store(made.density, density + i);
      store(made.material, material + i);
    }
    store(end.density, density + last);
    store(end.material, material + last);
  }
}

}  // namespace
}  // namespace terrella::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace terrella {

HWY_EXPORT(overlay_block);

void apply_overlays(const OverlayLookup& lookup, const Lattice& lattice, Block& block) {
  HWY_DYNAMIC_DISPATCH(overlay_block)(lookup, lattice.has_plumb_rows(), block);
}

}  // namespace terrella
#endif
