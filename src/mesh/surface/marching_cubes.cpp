// The block is treated as one long run of samples, so that a bit's number is its sample's offset. Shifting the bits by
// a stride and comparing then finds the crossed edges and the active cubes 64 at a time, with no loop over rows.

#include "mesh/surface/marching_cubes.hpp"

#include <bit>
#include <cassert>
#include <cstring>
#include <memory>

#include "mesh/surface/cube_tables.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mesh/surface/marching_cubes.cpp"
#include <hwy/foreach_target.h>  // NOLINT(bugprone-suspicious-include)
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace terrella::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using namespace cubes;

using FloatTag = hn::CappedTag<float, 16>;
using IntTag = hn::RebindToSigned<FloatTag>;
using WordTag = hn::RebindToUnsigned<FloatTag>;
using Floats = hn::Vec<FloatTag>;
using Ints = hn::Vec<IntTag>;

constexpr int dy = Block::row_stride;
constexpr int dz = Block::slice_stride;

HWY_INLINE Floats all(float value) { return hn::Set(FloatTag(), value); }
HWY_INLINE Ints all_ints(std::int32_t value) { return hn::Set(IntTag(), value); }
HWY_INLINE Floats to_floats(Ints value) { return hn::ConvertTo(FloatTag(), value); }
HWY_INLINE Ints to_ints(Floats value) { return hn::ConvertTo(IntTag(), value); }

// Exact for any offset in a block.
template <int Divisor>
HWY_INLINE Ints quotient(Ints offset) {
  constexpr int bits = 22;
  static_assert(Block::capacity * Divisor < 1 << bits && Block::capacity / Divisor < 1 << (31 - bits));
  return hn::ShiftRight<bits>(offset * all_ints((1 << bits) / Divisor + 1));
}

template <typename T>
HWY_INLINE T load(const void* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <int Index>
HWY_INLINE Ints byte_of(Ints word) {
  return hn::And(hn::ShiftRight<8 * Index>(word), all_ints(255));
}

// Sets a bit for each byte that is above a value. The bytes are aligned, and a multiple of 64.
HWY_INLINE void find_above(const std::uint8_t* bytes, std::size_t count, int value, std::uint8_t* bits) {
  if constexpr (HWY_TARGET == HWY_SCALAR) {
    std::memset(bits, 0, count / 8);
    for (std::size_t i = 0; i < count; ++i) bits[i / 8] |= std::uint8_t(int(bytes[i] > value) << i % 8);
  } else {
    const hn::CappedTag<std::int8_t, 64> tag;
    const auto flip = hn::Set(tag, std::int8_t(-128));
    const auto limit = hn::Set(tag, std::int8_t(value - 128));
    const auto* lanes = reinterpret_cast<const std::int8_t*>(bytes);
    for (std::size_t i = 0; i < count; i += hn::Lanes(tag))
      hn::StoreMaskBits(tag, hn::Gt(hn::Xor(hn::Load(tag, lanes + i), flip), limit), bits + i / 8);
  }
}

template <int Distance>
HWY_INLINE std::uint64_t ahead(const Bits& bits, std::size_t word) {
  return bits[word + Distance / 64] >> (Distance % 64) | bits[word + Distance / 64 + 1] << (64 - Distance % 64);
}

// False if the surface misses the chunk.
bool find_crossings(const Tables& tables, Scratch& scratch) {
  std::uint64_t any = 0;
  for (std::size_t w = 0; w < word_count; ++w) {
    const Bits& solid = scratch.solid;
    const std::uint64_t here = solid[w];
    const std::uint64_t x = here ^ ahead<1>(solid, w);
    const std::uint64_t y = here ^ ahead<dy>(solid, w);
    const std::uint64_t z = here ^ ahead<dz>(solid, w);
    const std::uint64_t others = (here ^ ahead<dy + 1>(solid, w)) | (here ^ ahead<dz + 1>(solid, w)) |
                                 (here ^ ahead<dz + dy>(solid, w)) | (here ^ ahead<dz + dy + 1>(solid, w));
    scratch.crossed[0][w] = x & tables.edges[0][w];
    scratch.crossed[1][w] = y & tables.edges[1][w];
    scratch.crossed[2][w] = z & tables.edges[2][w];
    any |= scratch.active[w] = (x | y | z | others) & tables.cubes[w];
  }
  return any != 0;
}

// Appends `first` plus the place of each bit that is set in a byte. It always writes eight, and never branches.
HWY_INLINE std::uint16_t* list_byte(const Tables& tables, std::uint8_t byte, unsigned first, std::uint16_t* list) {
  using Eight [[gnu::vector_size(16)]] = std::uint16_t;
  const Eight places = load<Eight>(tables.set_bits[byte].data()) + std::uint16_t(first);
  std::memcpy(list, &places, sizeof places);
  return list + std::popcount(byte);
}

// Writes the number of each set bit. Most bytes have none, so the others are listed first, in the same way.
std::size_t list_bits(const Tables& tables, const Bits& bits, std::uint16_t* HWY_RESTRICT list) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(bits.data());
  alignas(64) std::array<std::uint8_t, sizeof(Bits) / 8> occupied;
  find_above(bytes, sizeof(Bits), 0, occupied.data());
  std::array<std::uint16_t, sizeof(Bits)> places;
  std::uint16_t* last = places.data();
#pragma GCC unroll 4
  for (unsigned word = Block::offset(1, 1, 1) / 64; word < word_count; ++word)
    last = list_byte(tables, occupied[word], 8 * word, last);
  std::uint16_t* end = list;
  for (const std::uint16_t* place = places.data(); place != last; ++place)
    end = list_byte(tables, bytes[*place], 8U * *place, end);
  return std::size_t(end - list);
}

template <int Axis>
HWY_INLINE void read_stencils(const Block& block, int highest_air, const std::uint16_t* HWY_RESTRICT edges,
                              std::size_t count, std::size_t first_vertex, std::uint16_t* HWY_RESTRICT vertex_on,
                              Stencils& HWY_RESTRICT into) {
  constexpr int along = Axis == 0 ? 1 : Axis == 1 ? dy : dz;
  constexpr int across = Axis == 1 ? dz : dy;
  for (std::size_t i = 0; i < count; ++i) {
    const std::ptrdiff_t offset = edges[i];
    const std::uint8_t* at = block.density.data() + offset;
    const std::ptrdiff_t solid_end = *at > highest_air ? offset : offset + along;
    vertex_on[3 * offset + Axis] = std::uint16_t(first_vertex + i);
    into.cover[i] = block.material.data()[solid_end] | std::uint8_t(block.shore.data()[solid_end]) << 8;
    const auto pair = [](const std::uint8_t* low, const std::uint8_t* high) {
      return std::int32_t(load<std::uint16_t>(low) | std::uint32_t(load<std::uint16_t>(high)) << 16);
    };
    into.rows[0][i] = load<std::int32_t>(at - 1);
    if constexpr (Axis == 0) {
      into.rows[1][i] = pair(at - dy, at + dy);
      into.rows[2][i] = pair(at - dz, at + dz);
    } else {
      into.rows[1][i] = load<std::int32_t>(at + along - 1);
      into.rows[2][i] = pair(at - along, at + 2 * along);
      into.rows[3][i] = pair(at - across, at + across);
      into.rows[4][i] = pair(at + along - across, at + along + across);
    }
  }
}

// The samples on either side of an edge's two ends, along one axis.
struct Sides {
  Ints before_start, after_start, before_end, after_end;

  HWY_INLINE Floats outward(Floats fraction) const {
    const Floats start = to_floats(before_start - after_start);
    return start + (to_floats(before_end - after_end) - start) * fraction;
  }
  HWY_INLINE Ints sum() const { return before_start + after_start + before_end + after_end; }
};

HWY_INLINE Ints pack_normals(Floats x, Floats y, Floats z) {
  const Floats scale = all(1) / (hn::Abs(x) + hn::Abs(y) + hn::Abs(z) + all(1e-20F));
  x = x * scale;
  y = y * scale;
  const Floats fold = (hn::Abs(z) - z) * all(0.5F) * scale;
  const Floats u = x + hn::CopySign(fold, x);
  const Floats v = y + hn::CopySign(fold, y);
  return hn::Or(to_ints(u * all(511) + all(511.5F)), hn::ShiftLeft<10>(to_ints(v * all(511) + all(511.5F))));
}

template <int Axis>
HWY_INLINE void make_vertices(const Stencils& stencils, std::size_t i, Ints offset, float level, Vertex* into) {
  const auto row = [&](std::size_t index) HWY_ATTR { return hn::Load(IntTag(), &stencils.rows[index][i]); };
  const Ints first = row(0);
  const Ints start = byte_of<1>(first);
  const Ints end = Axis == 0 ? byte_of<2>(first) : byte_of<1>(row(1));
  const auto across_x = [&](std::size_t index) HWY_ATTR {
    return Sides{byte_of<0>(row(index)), byte_of<2>(row(index)), byte_of<1>(row(index)), byte_of<3>(row(index))};
  };
  const auto from_two_rows = [&](std::size_t index) HWY_ATTR {
    return Sides{byte_of<0>(row(index)), byte_of<2>(row(index)), byte_of<0>(row(index + 1)),
                 byte_of<2>(row(index + 1))};
  };
  const Sides along = Axis == 0 ? Sides{byte_of<0>(first), end, start, byte_of<3>(first)}
                                : Sides{byte_of<0>(row(2)), end, start, byte_of<2>(row(2))};
  const Sides x = Axis == 0 ? along : from_two_rows(0);
  const Sides y = Axis == 1 ? along : Axis == 0 ? across_x(1) : from_two_rows(3);
  const Sides z = Axis == 2 ? along : Axis == 0 ? across_x(2) : from_two_rows(3);

  // Lanes past the last edge hold stale samples, which may be equal; the clamp keeps their conversions in range.
  const Ints rise = end - start;
  const Floats run = to_floats(hn::IfThenElse(hn::Eq(rise, all_ints(0)), all_ints(1), rise));
  const Floats fraction = hn::Min(hn::Max((all(level) - to_floats(start)) / run, all(0)), all(1));
  const Ints steps =
      hn::Min(hn::Max(to_ints(fraction * all(steps_per_cell) + all(0.5F)), all_ints(1)), all_ints(steps_per_cell - 1));

  const Ints slice = quotient<dz>(offset);
  const Ints in_slice = offset - slice * all_ints(dz);
  const Ints line = quotient<dy>(in_slice);
  const auto place = [&](Ints sample, int axis) HWY_ATTR {
    static_assert(steps_per_cell == 1 << 9);
    const Ints corner = hn::ShiftLeft<9>(sample - all_ints(1));
    return axis == Axis ? corner + steps : corner;
  };

  const Floats laplacian = to_floats(x.sum() + y.sum() + z.sum() - (start + end) * all_ints(6));
  const Ints shade = to_ints(hn::Max(all(255) - hn::Max(laplacian, all(0)) * all(hollow_shading), all(darkest_hollow)));
  const Ints normal = pack_normals(x.outward(fraction), y.outward(fraction), z.outward(fraction));

  const auto words = [](Ints low, Ints high) HWY_ATTR { return hn::BitCast(WordTag(), hn::Or(low, high)); };
  hn::StoreInterleaved3(words(place(in_slice - line * all_ints(dy), 0), hn::ShiftLeft<16>(place(line, 1))),
                        words(place(slice, 2), hn::ShiftLeft<16>(hn::Load(IntTag(), &stencils.cover[i]))),
                        words(normal, hn::ShiftLeft<Vertex::shade_shift>(shade)), WordTag(),
                        reinterpret_cast<std::uint32_t*>(into));
}

// Returns the number of vertices so far.
template <int Axis>
std::size_t add_vertices(const Block& block, float level, std::size_t made, const Tables& tables, Scratch& scratch) {
  Stencils& stencils = scratch.stencils;
  const std::size_t count = list_bits(tables, scratch.crossed[Axis], scratch.list.data());
  for (std::size_t first = 0; first < count; first += Stencils::capacity) {
    const std::size_t batch = std::min(Stencils::capacity, count - first);
    read_stencils<Axis>(block, int(level), &scratch.list[first], batch, made + first, scratch.vertex_on.data(),
                        stencils);
    for (std::size_t i = 0; i < batch; i += hn::Lanes(FloatTag())) {
      make_vertices<Axis>(
          stencils, i,
          hn::PromoteTo(IntTag(), hn::LoadU(hn::Rebind<std::uint16_t, IntTag>(), &scratch.list[first + i])), level,
          &scratch.vertices[made + first + i]);
    }
  }
  return made + count;
}

void find_squares(const Block& block, int highest_air, Scratch& scratch) {
  const hn::CappedTag<std::uint8_t, 64> tag;
  const auto limit = hn::Set(tag, std::uint8_t(highest_air));
  for (int i = Block::offset(1, 1, 1) / 64 * 64; i < int(64 * word_count); i += int(hn::Lanes(tag))) {
    const auto corner = [&](int step, std::uint8_t bit) HWY_ATTR {
      return hn::IfThenElseZero(hn::Gt(hn::LoadU(tag, &block.density[i + step]), limit), hn::Set(tag, bit));
    };
    hn::Store(hn::Or(hn::Or(corner(0, 1), corner(1, 2)), hn::Or(corner(dy, 4), corner(dy + 1, 8))), tag,
              &scratch.squares[i]);
  }
}

// Returns the number of indices.
std::size_t add_indices(const Tables& tables, Scratch& scratch) {
  const std::size_t count = list_bits(tables, scratch.active, scratch.list.data());
  std::uint16_t* out = scratch.indices.data();
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t offset = scratch.list[i];
    const std::uint8_t* square = scratch.squares.data() + offset;
    const std::size_t number = square[0] + std::size_t{16} * square[dz];
    const std::uint16_t* on = &scratch.vertex_on[offset * 3];
#if HWY_TARGET == HWY_SCALAR
    for (std::size_t k = 0; k < tables.index_counts[number]; ++k) out[k] = on[tables.slots[number][k]];
#else
    // The cube's twelve edges fit in two vectors, from which a byte shuffle picks all its indices with no branch.
    const hn::CappedTag<std::uint16_t, 16> tag;
    const auto pick = [&](const std::array<std::uint16_t, 8>& lanes, int yes, auto no) HWY_ATTR {
      return hn::IfVecThenElse(hn::LoadDup128(tag, lanes.data()), hn::LoadDup128(tag, on + yes), no);
    };
    const auto near = pick(lane_3, 3 * dz - 3, hn::LoadDup128(tag, on));
    const auto far = pick(lane_3, 3 * (dy + dz) - 3, pick(lanes_1_and_4, 3 * dz, hn::LoadDup128(tag, on + 3 * dy)));
    const std::uint16_t* shuffles = tables.shuffles[number].data();
    for (std::size_t k = 0; k < 16; k += hn::Lanes(tag)) {
      hn::StoreU(hn::Or(hn::TableLookupBytesOr0(near, hn::Load(tag, shuffles + k)),
                        hn::TableLookupBytesOr0(far, hn::Load(tag, shuffles + 16 + k))),
                 tag, out + k);
    }
#endif
    out += tables.index_counts[number];
  }
  return std::size_t(out - scratch.indices.data());
}

void march(const Block& block, float level, const Tables& tables, Scratch& scratch, ProtoMesh& mesh) {
  find_above(block.density.data(), Block::capacity, int(level), reinterpret_cast<std::uint8_t*>(scratch.solid.data()));
  if (!find_crossings(tables, scratch)) return;
  std::size_t vertices = add_vertices<0>(block, level, 0, tables, scratch);
  vertices = add_vertices<1>(block, level, vertices, tables, scratch);
  vertices = add_vertices<2>(block, level, vertices, tables, scratch);
  find_squares(block, int(level), scratch);
  const std::size_t indices = add_indices(tables, scratch);
  mesh.vertices.assign(scratch.vertices.data(), scratch.vertices.data() + vertices);
  mesh.indices.assign(scratch.indices.data(), scratch.indices.data() + indices);
  mesh.pieces.push_back({0, 0, 0, std::uint32_t(indices)});
}

}  // namespace
}  // namespace terrella::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace terrella {

static_assert(std::endian::native == std::endian::little, "The kernel packs vertices and reads bits as little-endian");

HWY_EXPORT(march);

void march_cubes(const Block& block, float level, ProtoMesh& mesh) {
  assert(level > 0 && level < 255 && level != float(int(level)) && mesh.pieces.empty());
  thread_local const auto scratch = std::make_unique<cubes::Scratch>();
  HWY_DYNAMIC_DISPATCH(march)(block, level, cubes::tables(), *scratch, mesh);
}

}  // namespace terrella
#endif
