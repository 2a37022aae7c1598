#include "model/gltf_looks.hpp"

namespace terrella {
namespace {

ModelData::Map read_map(const GltfFile& file, int texture) {
  if (texture < 0) return {};
  const tinygltf::Texture& chosen = GltfFile::pick(file->textures, texture, "texture");
  if (chosen.source < 0) return {};
  GltfFile::pick(file->images, chosen.source, "picture");
  if (chosen.sampler < 0) return {chosen.source};
  const tinygltf::Sampler& sampler = GltfFile::pick(file->samplers, chosen.sampler, "sampler");
  const auto wrap = [](int mode) {
    return mode == TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE     ? ModelData::Wrap::clamp
           : mode == TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT ? ModelData::Wrap::mirror
                                                           : ModelData::Wrap::repeat;
  };
  return {
      chosen.source, {wrap(sampler.wrapS), wrap(sampler.wrapT)}, sampler.magFilter == TINYGLTF_TEXTURE_FILTER_NEAREST};
}

// A number of an extension, or one of an array of them.
float extension_number(const tinygltf::ExtensionMap& extensions, const char* name, const char* key, float otherwise,
                       int index = 0) {
  const auto found = extensions.find(name);
  if (found == extensions.end() || !found->second.Has(key)) return otherwise;
  const tinygltf::Value& value = found->second.Get(key);
  const tinygltf::Value& number = value.IsArray() ? value.Get(index) : value;
  return number.IsNumber() ? float(std::clamp(number.GetNumberAsDouble(), -1e9, 1e9)) : otherwise;
}

float share_of(double value) { return float(std::clamp(value, 0.0, 1.0)); }

}  // namespace

GltfLook read_look(const GltfFile& file, int material) {
  GltfLook made;
  if (material < 0) return made;
  const tinygltf::Material& from = GltfFile::pick(file->materials, material, "material");
  const tinygltf::PbrMetallicRoughness& base = from.pbrMetallicRoughness;
  ModelData::Look& look = made.look;
  for (int i = 0; i < std::min(4, int(base.baseColorFactor.size())); ++i)
    look.colour[i] = share_of(base.baseColorFactor[std::size_t(i)]);
  for (int i = 0; i < std::min(3, int(from.emissiveFactor.size())); ++i)
    look.emission[i] = share_of(from.emissiveFactor[std::size_t(i)]);
  look.emission *= extension_number(from.extensions, "KHR_materials_emissive_strength", "emissiveStrength", 1);
  look.metal = share_of(base.metallicFactor);
  look.roughness = share_of(base.roughnessFactor);
  look.cutoff = from.alphaMode == "MASK" ? share_of(from.alphaCutoff) : from.alphaMode == "BLEND" ? -1 : 0;
  look.is_unlit = from.extensions.contains("KHR_materials_unlit");
  look.is_double_sided = from.doubleSided;
  look.maps = {read_map(file, base.baseColorTexture.index), read_map(file, from.emissiveTexture.index),
               read_map(file, base.metallicRoughnessTexture.index), read_map(file, from.normalTexture.index)};

  const auto placing = [](const auto& map) { return std::pair(&map.extensions, map.texCoord); };
  const auto first = base.baseColorTexture.index >= 0  ? placing(base.baseColorTexture)
                     : from.emissiveTexture.index >= 0 ? placing(from.emissiveTexture)
                     : from.normalTexture.index >= 0   ? placing(from.normalTexture)
                                                       : placing(base.metallicRoughnessTexture);
  const auto moved = [&first](const char* key, float otherwise, int index) {
    return extension_number(*first.first, "KHR_texture_transform", key, otherwise, index);
  };
  made.uv_set = int(moved("texCoord", float(std::clamp(first.second, 0, 8)), 0));
  const float angle = moved("rotation", 0, 0);
  made.to_uv = {glm::vec2(std::cos(angle), -std::sin(angle)) * moved("scale", 1, 0),
                glm::vec2(std::sin(angle), std::cos(angle)) * moved("scale", 1, 1),
                {moved("offset", 0, 0), moved("offset", 0, 1)}};
  return made;
}

}  // namespace terrella
