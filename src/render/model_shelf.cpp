#include "render/model_shelf.hpp"

namespace terrella {

ModelShelf::ModelShelf(const Gpu& gpu, const Passes& passes)
    : gpu_(gpu),
      passes_(passes),
      white_(upload_texture(gpu, {{1, 1}, std::array<std::uint8_t, 4>{255, 255, 255, 255}})) {}

VkSampler ModelShelf::sampler_for(const ModelData::Map& map) {
  constexpr std::array modes = {VK_SAMPLER_ADDRESS_MODE_REPEAT, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT};
  const auto [entry, is_new] = samplers_.try_emplace({map.wrap[0], map.wrap[1], map.is_blocky});
  if (is_new)
    entry->second = make_sampler(gpu_, map.is_blocky ? VK_FILTER_NEAREST : VK_FILTER_LINEAR, false,
                                 modes[std::size_t(map.wrap[0])], modes[std::size_t(map.wrap[1])]);
  return entry->second;
}

ModelShelf::Uploaded ModelShelf::upload(const ModelData& model) {
  std::vector<std::byte> geometry;
  const auto append = [&geometry](std::span<const std::byte> bytes) {
    geometry.insert(geometry.end(), bytes.begin(), bytes.end());
  };
  append(std::as_bytes(std::span(model.vertices)));
  for (const ModelData::Part& part : model.parts) append(std::as_bytes(std::span(part.indices)));
  Uploaded made = {upload_buffer(gpu_, geometry, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT),
                   upload_buffer(gpu_, std::as_bytes(std::span(model.morphs)), VK_BUFFER_USAGE_STORAGE_BUFFER_BIT)};
  for (const ModelData::Part& part : model.parts) {
    std::array<VkDescriptorImageInfo, 4> maps{};
    for (std::size_t i = 0; i < maps.size(); ++i) {
      const ModelData::Map& map = part.look.maps[i];
      maps[i] = {sampler_for(map), white_.view(), VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
      if (map.image < 0) continue;
      const auto& [width, height, rgba] = model.images[std::size_t(map.image)];
      const auto [entry, is_new] = made.textures.try_emplace({map.image, i < 2});
      if (is_new)
        entry->second = upload_texture(gpu_, {{std::uint32_t(width), std::uint32_t(height)}, rgba, i < 2, true});
      maps[i].imageView = entry->second.view();
    }
    made.sets.emplace_back(gpu_, passes_.model_bindings, maps, made.morphs.handle());
  }
  return made;
}

void ModelShelf::prepare(const FigureBatches& figures) {
  // By then no frame that drew it is in flight.
  constexpr int frames_to_wait = 8;
  for (auto next = models_.begin(); next != models_.end();) {
    const bool is_spent = next->first.use_count() == 1 && ++next->second.frames_unowned > frames_to_wait;
    next = is_spent ? models_.erase(next) : std::next(next);
  }
  for (const FigureBatches::Batch& batch : figures.batches()) {
    if (!models_.contains(batch.model)) models_.emplace(batch.model, upload(*batch.model));
  }
}

std::size_t ModelShelf::record(VkCommandBuffer commands, const FigureBatches& figures, VkBuffer stream,
                               VkDeviceSize instances_at, bool as_shadows) const {
  std::size_t triangles = 0;
  for (const auto& [model, first_instance, count] : figures.batches()) {
    const Uploaded& uploaded = models_.at(model);
    const std::array buffers = {uploaded.geometry.handle(), stream};
    const std::array<VkDeviceSize, 2> offsets = {0, instances_at};
    vkCmdBindVertexBuffers(commands, 0, 2, buffers.data(), offsets.data());
    VkDeviceSize indices_at = model->vertices.size() * sizeof(ModelData::Vertex);
    for (std::size_t i = 0; i < model->parts.size(); ++i) {
      const auto& [look, indices] = model->parts[i];
      const VkDeviceSize first_index = std::exchange(indices_at, indices_at + indices.size() * sizeof indices[0]);
      if (indices.empty() || (as_shadows && (look.is_unlit || look.cutoff < 0))) continue;
      const ModelLook constants = {look.colour,
                                   look.emission,
                                   look.metal,
                                   look.roughness,
                                   look.cutoff,
                                   VkBool32(look.is_unlit),
                                   VkBool32(look.maps[3].image >= 0)};
      vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS,
                        as_shadows             ? passes_.model_shadow
                        : look.is_double_sided ? passes_.double_sided_model
                                               : passes_.model);
      vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, passes_.layout, 1, 1,
                              uploaded.sets[i].address(), 0, nullptr);
      vkCmdPushConstants(commands, passes_.layout, VK_SHADER_STAGE_FRAGMENT_BIT, ModelLook::offset, sizeof constants,
                         &constants);
      vkCmdBindIndexBuffer(commands, buffers[0], first_index, VK_INDEX_TYPE_UINT32);
      vkCmdDrawIndexed(commands, std::uint32_t(indices.size()), count, 0, 0, first_instance);
      triangles += indices.size() / 3 * count;
    }
  }
  return triangles;
}

}  // namespace terrella
