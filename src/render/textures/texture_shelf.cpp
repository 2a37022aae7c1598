#include "render/textures/texture_shelf.hpp"

#include <glm/packing.hpp>

#include "base/srgb.hpp"
#include "render/textures/patterns.hpp"
#include "render/vulkan/uploads.hpp"

namespace terrella {
namespace {

// As shaders/material.glsl has them.
enum Trait : std::uint8_t { is_metal = 1, is_plant = 2, is_turf = 4, is_regular = 8, is_recoloured = 16 };
// The slope that the end of a byte's range stands for.
constexpr float steepest_slope = 1.5F;

using Texture = std::vector<glm::u8vec4>;

glm::u8vec4 to_bytes(const glm::vec4& shares) { return {glm::clamp(shares, 0.0F, 1.0F) * 255.0F + 0.5F}; }

// On level ground, and on a wall.
std::pair<Pattern, Pattern> patterns_of(Material material) {
  using enum Pattern;
  constexpr std::pair rock(slabs, strata);
  constexpr std::array<std::pair<Pattern, Pattern>, Palette::first_own> table = {{{plain, plain},
                                                                                  {slabs, slabs},
                                                                                  rock,
                                                                                  {soil, soil},
                                                                                  {turf, turf},
                                                                                  {ripples, soil},
                                                                                  {drifts, drifts},
                                                                                  {shingle, shingle},
                                                                                  rock,
                                                                                  rock,
                                                                                  {slabs, slabs},
                                                                                  rock,
                                                                                  {soil, strata},
                                                                                  {ripples, soil},
                                                                                  {turf, turf},
                                                                                  {litter, litter},
                                                                                  {soil, soil},
                                                                                  {rings, bark},
                                                                                  {leaves, leaves},
                                                                                  {needles, needles},
                                                                                  {leaves, leaves},
                                                                                  {planks, planks},
                                                                                  {bricks, bricks},
                                                                                  {beaten, beaten},
                                                                                  {plain, plain},
                                                                                  {lantern, lantern},
                                                                                  {drifts, drifts},
                                                                                  {coal, coal},
                                                                                  {iron, iron},
                                                                                  {copper, copper},
                                                                                  {facets, facets},
                                                                                  {facets, facets}}};
  return table[std::size_t(material)];
}

std::uint32_t layer_of(std::size_t texture) { return std::uint32_t(1 + 2 * texture); }

glm::uvec4 packed_material(Material number, const MaterialInfo& info, const OwnTextures* own) {
  const bool is_built_in = int(number) < Palette::first_own;
  const Material like = is_built_in                           ? number
                        : info.textured_like != Material::air ? info.textured_like
                        : info.plant                          ? Material::leaves
                        : info.metal                          ? Material::gold
                        : info.bumpiness >= 0.6F              ? Material::stone
                                                              : Material::air;
  const auto [top, side] = patterns_of(like);
  glm::uvec2 layers(layer_of(std::size_t(top)), layer_of(std::size_t(side)));
  glm::vec4 look(glm::sqrt(linear_colour(info.colour)), info.roughness);
  const Material cliff = info.on_cliffs == Material::air ? number : info.on_cliffs;
  const bool is_made = side == Pattern::planks || side == Pattern::bricks || side == Pattern::lantern ||
                       side == Pattern::plain || side == Pattern::beaten;
  unsigned traits = (info.metal ? is_metal : 0) | (info.plant ? is_plant : 0) | (cliff != number ? is_turf : 0) |
                    (is_made ? is_regular : 0) | (is_built_in ? 0 : is_recoloured);
  float bumps = like == Material::air || info.clarity > 0 ? info.bumpiness : 1;
  std::uint32_t repeats = 1;
  if (const auto found = own != nullptr ? own->find(number) : OwnTextures::const_iterator();
      own != nullptr && found != own->end()) {
    const OwnTexture& images = found->second;
    layers = glm::uvec2(layer_of(std::size_t(pattern_count + std::distance(own->begin(), found))));
    if (!images.colour.pixels.empty()) look = {glm::vec3(0.5F), look.a};
    if (!images.roughness.pixels.empty()) look.a = 0.5F;
    traits = (traits | is_regular) & ~unsigned{is_recoloured};
    bumps = 1;
    repeats = std::uint32_t(4 / images.cells);
  }
  return {glm::packUnorm4x8(look), layers.x | layers.y << 8 | std::uint32_t(cliff) << 16 | traits << 24,
          glm::packUnorm4x8({bumps / 2, info.glow, info.clarity, 0}) | repeats << 24, 0};
}

void add_layers(PatternPainter::Painting painting, Texture& layers) {
  Tile<Texel>& texels = painting.texels;
  texels.for_each([&](glm::vec2, const Texel& texel) {
    layers.push_back(to_bytes({glm::sqrt(glm::max(texel.colour, 0.0F)) / 2.0F, texel.height}));
  });
  const int size = texels.size();
  const float scale = painting.depth * float(size) / 4 / 2 / steepest_slope;
  for_each_point(Int3(0), {size - 1, size - 1, 0}, [&](const Int3& at) {
    const auto height = [&](int right, int down) { return texels.at(at.x + right, at.y + down).height; };
    const glm::vec2 slope = glm::vec2(height(1, 0) - height(-1, 0), height(0, 1) - height(0, -1)) * scale;
    const Texel& texel = texels.at(at.x, at.y);
    layers.push_back(to_bytes({slope * 0.5F + 0.5F, texel.roughness / 2, texel.glow}));
  });
}

// The mean of the pixels that a texel covers, or the one that covers it, so that small pictures stay crisp.
template <typename Decode>
glm::vec3 mean_of(const OwnTexture::Map& map, const Int3& at, int size, const glm::vec3& otherwise, Decode&& decode) {
  if (map.pixels.empty()) return otherwise;
  const Int3 extent(map.width, map.height, 0);
  const Int3 first = at * extent / size;
  glm::vec4 sum(0);
  for_each_point(first, glm::max((at + 1) * extent / size - 1, first), [&](const Int3& pixel) {
    const auto [red, green, blue, alpha] = map.pixels.data()[pixel.x + pixel.y * map.width];
    sum += glm::vec4(decode(std::array{red, green, blue}), 1);
  });
  return glm::vec3(sum) / sum.w;
}

void add_layers(const OwnTexture& images, int size, Texture& layers) {
  const auto plain = [](const std::array<std::uint8_t, 3>& bytes) {
    return glm::vec3(bytes[0], bytes[1], bytes[2]) / 255.0F;
  };
  const Int3 last(size - 1, size - 1, 0);
  for_each_point(Int3(0), last, [&](const Int3& at) {
    layers.push_back(to_bytes({glm::sqrt(mean_of(images.colour, at, size, glm::vec3(0.25F), linear_colour)), 0.5F}));
  });
  for_each_point(Int3(0), last, [&](const Int3& at) {
    const glm::vec3 normal = mean_of(images.normals, at, size, {0.5F, 0.5F, 1}, plain) * 2.0F - 1.0F;
    const glm::vec2 slope = glm::vec2(-normal.x, normal.y) / std::max(normal.z, 0.1F) / steepest_slope;
    layers.push_back(
        to_bytes({slope * 0.5F + 0.5F, mean_of(images.roughness, at, size, glm::vec3(0.5F), plain).g, Texel().glow}));
  });
}

// Appends each smaller level. Layers lie one under another, so all are halved as one picture.
void add_levels(int size, Texture& layers) {
  for (auto [first, width] = std::pair<std::size_t, std::size_t>(0, size); width > 1; width /= 2) {
    const std::size_t end = layers.size();
    for (std::size_t row = first; row < end; row += 2 * width) {
      for (std::size_t at = row; at < row + width; at += 2) {
        const auto wide = [&layers](std::size_t i) { return glm::u16vec4(layers[i]); };
        layers.emplace_back((wide(at) + wide(at + 1) + wide(at + width) + wide(at + width + 1) + std::uint16_t{2}) /
                            std::uint16_t{4});
      }
    }
    first = end;
  }
}

}  // namespace

void TextureShelf::bake(bool is_blank) {
  const int size = is_blank ? 1 : size_;
  const std::uint32_t count = layer_of(pattern_count + (own_ ? own_->size() : 0));
  Texture layers(is_blank ? count : 0);
  if (!is_blank) {
    layers.reserve(std::size_t{count} * std::size_t(size) * std::size_t(size) * 4 / 3 + count);
    const PatternPainter painter(size);
    painter.relief().for_each(
        [&layers](glm::vec2, const glm::vec4& texel) { layers.push_back(to_bytes(texel * 0.5F + 0.5F)); });
    for (int pattern = 0; pattern < pattern_count; ++pattern) add_layers(painter.paint(Pattern(pattern)), layers);
    if (own_) {
      for (const auto& [material, images] : *own_) add_layers(images, size, layers);
    }
    add_levels(size, layers);
  }
  gpu_.wait_idle();
  image_ = upload_texture(
      gpu_, {{std::uint32_t(size), std::uint32_t(size)}, {&layers.front().x, 4 * layers.size()}, false, true, count});
  is_baked_ = !is_blank;
}

void TextureShelf::describe(const Scene& scene, FrameUniforms& frame) {
  const std::shared_ptr<const OwnTextures> own = scene.textures && !scene.textures->empty() ? scene.textures : nullptr;
  // A mask needs none.
  if (std::exchange(own_, own) != own || image_.handle() == VK_NULL_HANDLE || (!is_baked_ && !scene.mask))
    bake(scene.mask);
  frame.texture_size = float(size_);
  const Palette built_in;
  const Palette& palette = scene.palette != nullptr ? *scene.palette : built_in;
  for (std::size_t i = 0; i < Palette::size; ++i) {
    const Material material = palette.has(Material(i)) ? Material(i) : Material::stone;
    frame.materials[i] = packed_material(material, palette[material], own_.get());
  }
}

}  // namespace terrella
