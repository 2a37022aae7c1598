#include "generate/geographic/ground/bedding.hpp"

#include <bit>
#include <climits>

#include "generate/slice_filter.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "generate/geographic/ground/bedding.cpp"
#include <hwy/foreach_target.h>  // NOLINT(bugprone-suspicious-include)
#include <hwy/highway.h>

// These are plain loops over whole slices, which the compiler vectorises for each target.
HWY_BEFORE_NAMESPACE();
namespace terrella::geographic::HWY_NAMESPACE {
namespace {

template <typename T>
struct alignas(64) Slice {
  T& operator[](int i) { return values.data()[i]; }
  std::array<T, Block::slice_stride> values;
};

class Filler {
 public:
  Filler(const Bedding& bedding, Block& block, Survey& survey)
      : bedding_(bedding),
        block_(block),
        survey_(survey),
        reader_(bedding.columns, block.region.level),
        size_(block.region.size),
        stride_(size_ * Block::row_stride),
        is_plumb_(bedding.lattice.has_plumb_rows()),
        cell_(float(bedding.plan.cell)),
        spacing_(float(block.spacing)),
        abyss_(std::max(bedding.abyss - 12 * spacing_, float(-0.8 * bedding.plan.radius))) {}

  void fill_slice(int z) {
    const int first = Block::offset(0, 0, z);
    is_plumb_ ? read_plumb_rows(z, &survey_.altitude[first]) : read_rows(z, &survey_.altitude[first]);
    sound(&survey_.altitude[first], &survey_.depth[first], &survey_.caves_shut[first]);
    if (bedding_.ledge > spacing_ / 3) add_ledges();
    encode(&block_.density[first], &block_.shore[first]);
    lay_rock(&block_.density[first], &block_.material[first]);
    lay_soil(&survey_.depth[first], &block_.material[first]);
  }

 private:
  static constexpr Columns::Essentials in_abyss = {0, 1, 0, 0};

  void keep(int i, Columns::Essentials column) {
    height_[i] = column[0];
    lean_[i] = column[1];
    fold_[i] = column[2];
    edge_[i] = column[3];
  }

  void read_plumb_rows(int z, float* HWY_RESTRICT altitude) {
    const double first = block_.region.first.x - bedding_.lattice.sea_level_x(block_.region.level);
    std::array<float, Block::row_stride> altitudes;
    for (int x = 0; x < Block::row_stride; ++x) altitudes.data()[x] = float((first + x) * block_.spacing);
    const auto deep = int(std::ranges::count_if(altitudes, [this](float at) { return at < abyss_; }));
    for (int y = 0, row = 0; y < size_; ++y, row += Block::row_stride) {
      std::memcpy(altitude + row, altitudes.data(), sizeof altitudes);
      Columns::Essentials column = in_abyss;
      if (deep < Block::row_stride) {
        const GridPoint at(FacePoint::of(block_.row(y, z).axis), reader_.side());
        const Column* corner = reader_.corner(at.face, unsigned(at.i), unsigned(at.j));
        column = Columns::essentials(corner, at.across, at.along);
        coverings_.data()[y] = Columns::covering(corner, at.across, at.along);
      }
      for (int x = 0; x < Block::row_stride; ++x) keep(row + x, column);
      for (int x = 0; x < deep; ++x) keep(row + x, in_abyss);
    }
  }

  // Such rows run along the world's x axis.
  void read_rows(int z, float* HWY_RESTRICT altitude) {
    Slice<double> xs;
    Slice<double> ys;
    for (int y = 0, row = 0; y < size_; ++y, row += Block::row_stride) {
      for (int x = 0; x < Block::row_stride; ++x) xs[row + x] = (block_.region.first.x + x) * block_.spacing;
      std::fill_n(&ys[row], Block::row_stride, block_.row(y, z).origin.y);
    }
    const double along = block_.row(0, z).origin.z;
    const double radius = bedding_.plan.radius;
    for (int i = 0, count = stride_, side = reader_.side(); i < count; ++i) {
      altitude[i] = float(std::sqrt(xs[i] * xs[i] + ys[i] * ys[i] + along * along) - radius);
      const GridPoint at(FacePoint::of(xs[i], ys[i], along), side);
      face_[i] = at.face;
      i_[i] = at.i;
      j_[i] = at.j;
      across_[i] = at.across;
      along_[i] = at.along;
    }
    for (int row = 0; row < stride_; row += Block::row_stride) {
      for (int i = row; i < row + size_; ++i)
        keep(i, altitude[i] < abyss_ ? in_abyss : Columns::essentials(corner(i), across_[i], along_[i]));
      // What lies past a row's end is like its last.
      for (int i = row + size_, last = i - 1; i < row + Block::row_stride; ++i) {
        altitude[i] = altitude[last];
        keep(i, Columns::Essentials{height_[last], 1, 0, 0});
      }
    }
  }
  const Column* corner(int i) { return reader_.corner(face_[i], unsigned(i_[i]), unsigned(j_[i])); }

  void sound(const float* HWY_RESTRICT altitude, float* HWY_RESTRICT depth, float* HWY_RESTRICT caves_shut) {
    const float per_bed = 1 / bedding_.bed;
    const float cell = cell_;
    for (int i = 0, count = stride_; i < count; ++i) {
      depth[i] = height_[i] - altitude[i];
      caves_shut[i] = std::max(3.5F - height_[i], 8 * cell - edge_[i]);
      inward_[i] = depth[i] * std::max(lean_[i], 0.125F);
      beds_[i] = (altitude[i] + fold_[i]) * per_bed;
      const int whole = int(beds_[i]);
      bed_[i] = whole - int{float(whole) > beds_[i]};
    }
    // Whole metres will do, and those vectorise.
    int least = INT_MAX;
    int most = INT_MIN;
    for (int i = 0, count = stride_; i < count; ++i) {
      least = std::min(least, int(depth[i]));
      most = std::max(most, int(depth[i]));
    }
    shallowest_ = float(least - 1);
    survey_.shallowest = std::min(survey_.shallowest, shallowest_);
    survey_.deepest = std::max(survey_.deepest, float(most + 1));
  }

  // Only a true cliff has them, and none that would leave a river's bank.
  void add_ledges() {
    int cliffs = 0;
    for (int i = 0, count = stride_; i < count; ++i) cliffs |= int{lean_[i] < 0.55F};
    for (int i = 0; i < stride_ && cliffs != 0; ++i) {
      if (lean_[i] >= 0.55F || std::abs(inward_[i]) > 4 * spacing_ + bedding_.ledge) continue;
      const auto of = [this](int bed) { return bedding_.hardness[std::uint8_t(bed)]; };
      const float hardness = blend(of(bed_[i]), of(bed_[i] + 1), ramp(0.5F, 1.0F, beds_[i] - float(bed_[i])));
      inward_[i] += bedding_.ledge * hardness * ramp(0.55F, 0.3F, lean_[i]) * ramp(5 * cell_, 8 * cell_, edge_[i]);
    }
  }

  // A shore is a ground height as a byte, finest near the coast: negative where there is sea, with a margin of half a
  // cell.
  void encode(std::uint8_t* HWY_RESTRICT density, std::int8_t* HWY_RESTRICT shore) {
    const float per_metre = 1 / spacing_;
    const float margin = cell_ / 2;
    const float inland = 8 * spacing_;
    const auto scale = float(126 * 126 / bedding_.plan.mountain);
    for (int i = 0, count = stride_; i < count; ++i) {
      density[i] = encode_density(inward_[i] * per_metre);
      const float above = height_[i] - margin;
      const float size = 1 + std::sqrt(std::abs(above) * scale);
      const auto whole = int(size < 127 && above < inland ? size : 127);
      shore[i] = std::int8_t(above < 0 ? -whole : whole);
    }
  }

  void lay_rock(const std::uint8_t* HWY_RESTRICT density, std::uint8_t* HWY_RESTRICT material) {
    const int thickness = std::countr_zero(unsigned(bedding_.beds_to_a_formation));
    const bool has_beds = spacing_ < bedding_.bed;
    if (spacing_ > bedding_.bed * float(bedding_.beds_to_a_formation)) {
      std::fill_n(material, stride_, std::uint8_t(bedding_.plan.style.rocks[0]));
    } else {
      for (int i = 0, count = stride_; i < count; ++i) {
        const Material own = bedding_.beds[std::uint8_t(bed_[i])];
        material[i] = std::uint8_t(
            has_beds && own != Material::air ? own : bedding_.formations[std::uint8_t(bed_[i] >> thickness)]);
      }
    }
    for (int i = 0, count = stride_; i < count; ++i) material[i] = is_solid(density[i]) ? material[i] : 0;
  }

  void lay_soil(const float* depth, std::uint8_t* material) {
    const bool is_blocks = is_plumb_ && block_.region.level == 0;
    const float cover_depth = spacing_ * (is_blocks ? 1.001F : block_.region.level == 0 ? 1.3F : 1.9F);
    const float deepest = std::max(cover_depth, 5 * cell_);
    if (shallowest_ / 8 > deepest) return;
    const float* under = is_blocks ? depth : &inward_[0];
    const auto is_shallow = [&](int i) { return int{material[i] != 0} & int{under[i] < deepest}; };
    for_each_in_slice_if(stride_, is_shallow, [&](int i) {
      if (i % Block::row_stride >= size_ || height_[i] - depth[i] < abyss_) return;
      const auto [cover, soil, soil_depth, biome] =
          is_plumb_ ? coverings_.data()[i / Block::row_stride] : Columns::covering(corner(i), across_[i], along_[i]);
      if (cover == Material::air) return;
      if (under[i] < float(soil_depth + 1) * cell_) material[i] = std::uint8_t(soil);
      if (under[i] < cover_depth) material[i] = std::uint8_t(cover);
    });
  }

  const Bedding& bedding_;
  Block& block_;
  Survey& survey_;
  Columns::Reader reader_;
  int size_;
  int stride_;  // The samples of a slice, with the ends of its rows.
  bool is_plumb_;
  float cell_;
  float spacing_;
  float abyss_;

  // Of the slice in hand.
  float shallowest_ = 0;
  std::array<Covering, Block::max_size> coverings_;  // By plumb row.
  Slice<int> face_, i_, j_, bed_;
  Slice<float> across_, along_, height_, lean_, fold_, edge_, inward_, beds_;
};

HWY_FLATTEN void fill_slices(const Bedding& bedding, Block& block, Survey& survey) {
  Filler filler(bedding, block, survey);
  for (int z = 0; z < block.region.size; ++z) filler.fill_slice(z);
}

}  // namespace
}  // namespace terrella::geographic::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace terrella::geographic {

HWY_EXPORT(fill_slices);

Bedding::Bedding(const Plan& of_plan, const Lattice& of_lattice, const Columns& of_columns, double lowest)
    : plan(of_plan),
      lattice(of_lattice),
      columns(of_columns),
      abyss(float(lowest)),
      ledge(plan.cell > 2 ? 0 : float((plan.style.terraces > 0 ? 1.5 : 0.6) * std::min(plan.detail(), 1.0))),
      bed(float(std::max(2.5, 2 * plan.cell))),
      beds_to_a_formation(int(std::bit_floor(unsigned(std::clamp(0.04 * plan.mountain / bed, 2.0, 32.0))))) {
  const std::array rocks = plan.style.rocks;
  for (std::size_t i = 0; i < stratum_count; ++i) {
    const Dice dice = plan.dice[60][std::int64_t(i)];
    formations[i] = rocks[dice[0].seed % rocks.size()];
    beds[i] = dice(1) < 0.4 ? rocks[dice[2].seed % rocks.size()] : Material::air;
    const bool is_soft = beds[i] == Material::clay || beds[i] == Material::slate || dice(3) < 0.3;
    hardness[i] = float(is_soft ? dice.between(4, -1, -0.3) : dice.between(4, 0, 1));
  }
}

void Bedding::fill(Block& block, Survey& survey) const { HWY_DYNAMIC_DISPATCH(fill_slices)(*this, block, survey); }

}  // namespace terrella::geographic
#endif
