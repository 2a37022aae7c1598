// Records the passes of one frame.

#include "render/renderer.hpp"

namespace terrella {

class Renderer::Recording {
 public:
  Recording(Renderer& renderer, Frame& frame, const Scene& scene)
      : renderer_(renderer),
        passes_(renderer.passes_),
        targets_(renderer.targets_),
        frame_(frame),
        scene_(scene),
        uniforms_(
            make_uniforms(scene, int(targets_.surface_canvas.size.width), int(targets_.surface_canvas.size.height))),
        meshes_(scene, renderer.arena_) {
    choose();
    send();
  }

  VkCommandBuffer record(const Overlay& overlay) {
    commands_ = frame_.commands.begin();
    frame_.timer.start(commands_);
    vkCmdBindDescriptorSets(commands_, VK_PIPELINE_BIND_POINT_GRAPHICS, passes_.layout, 0, 1, &frame_.descriptors, 0,
                            nullptr);
    draw_shadows();
    draw_surfaces();
    draw_liquids();
    draw_light();
    draw_composite();
    draw_output(overlay);
    return commands_;
  }

 private:
  using Entry = DrawBatches::Entry;

  void choose() {
    const Vec3& eye = scene_.camera.position;
    ShadowViews& shadows = renderer_.shadows_;
    for (const std::size_t map : shadows.update(scene_)) {
      casters_.emplace_back(map, meshes_.select([&](const Entry& entry) {
        return !scene_.mask && entry.item->fade != Fade::out &&
               shadows[map].holds({entry.bounds.centre + eye, entry.bounds.radius});
      }));
    }
    shadows.describe(eye, uniforms_);
    renderer_.textures_.describe(scene_, uniforms_);

    const Frustum frustum(uniforms_);
    steady_ = meshes_.select(
        [&](const Entry& entry) { return entry.item->fade == Fade::none && frustum.holds(entry.bounds); });
    fading_ = meshes_.select(
        [&](const Entry& entry) { return entry.item->fade != Fade::none && frustum.holds(entry.bounds); });
    clear_ = meshes_.select([&](const Entry& entry) { return frustum.holds(entry.bounds); }, ProtoMesh::Layer::clear);
    if (!scene_.mask)
      sheets_ =
          meshes_.select([&](const Entry& entry) { return frustum.holds(entry.bounds); }, ProtoMesh::Layer::liquid);
    renderer_.sprigs_.fill(scene_, meshes_, frustum, QualitySettings::of(renderer_.quality_).sprigs);
    // One that is just out of sight may cast its shadow into it.
    renderer_.figures_.fill(scene_, [&](const Sphere& bounds) {
      const bool may_cast = figures_cast() && bounds.distance_to(Vec3(0)) < ShadowViews::figure_range;
      return frustum.holds({bounds.centre, bounds.radius * (may_cast ? 4 : 1)});
    });
    renderer_.models_.prepare(renderer_.figures_);
    renderer_.liquid_vertices_.clear();
    renderer_.liquid_indices_.clear();
    if (scene_.liquids != nullptr && !scene_.mask)
      scene_.liquids->collect(
          eye, uniforms_.pixel_angle, [&](const Sphere& bounds) { return frustum.holds(bounds); },
          renderer_.liquid_vertices_, renderer_.liquid_indices_);
  }

  void send() {
    FrameStream& stream = frame_.stream;
    stream.clear();
    stream.add(std::span(&uniforms_, 1));
    const VkDeviceSize palettes_at = stream.add(renderer_.figures_.palettes());
    figures_at_ = stream.add(renderer_.figures_.instances());
    source_ = {VK_NULL_HANDLE, stream.add(meshes_.instances()), stream.add(meshes_.commands()),
               renderer_.gpu_.has_multi_draw()};
    sprigs_at_ = stream.add(renderer_.sprigs_.instances());
    liquid_vertices_at_ = stream.add(renderer_.liquid_vertices_);
    liquid_indices_at_ = stream.add(renderer_.liquid_indices_);
    specks_at_ = stream.add(scene_.specks);
    ghosts_at_ = stream.add(scene_.ghosts);
    source_.buffer = stream.send(renderer_.gpu_);

    const auto image = [](VkSampler sampler, const GpuImage& read) {
      return VkDescriptorImageInfo{sampler, read.view(), VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
    };
    VkSampler plain = passes_.plain_sampler;
    VkSampler smooth = passes_.smooth_sampler;
    const std::array<VkDescriptorImageInfo, Passes::binding_count> images = {
        {{},
         image(passes_.shadow_sampler, renderer_.shadow_maps_),
         image(plain, targets_.colour),
         image(plain, targets_.depth),
         image(smooth, targets_.composite),
         image(plain, targets_.liquid),
         image(plain, targets_.liquid_depth),
         {},
         image(plain, targets_.surfaces),
         image(passes_.tiling_sampler, renderer_.textures_.image()),
         image(smooth, targets_.sky),
         image(smooth, targets_.clouds),
         image(smooth, targets_.glare[0]),
         image(smooth, targets_.glare[1])}};
    const VkDescriptorBufferInfo uniforms = {source_.buffer, 0, sizeof uniforms_};
    const VkDescriptorBufferInfo palettes = {source_.buffer, palettes_at, figures_at_ - palettes_at};
    std::array<VkWriteDescriptorSet, Passes::binding_count> writes{};
    for (std::uint32_t i = 0; i < writes.size(); ++i) {
      writes[i] = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                   .dstSet = frame_.descriptors,
                   .dstBinding = i,
                   .descriptorCount = 1,
                   .descriptorType = Passes::type_of(i),
                   .pImageInfo = &images[i],
                   .pBufferInfo = i == Passes::uniform_binding ? &uniforms : &palettes};
    }
    vkUpdateDescriptorSets(renderer_.gpu_.device(), writes.size(), writes.data(), 0, nullptr);
  }

  bool figures_cast() const { return renderer_.quality_ != Quality::low; }
  bool has_liquids() const { return !renderer_.liquid_indices_.empty() || !sheets_.ranges.empty(); }

  void begin(VkRenderPass pass, const Targets::Canvas& canvas) const {
    begin_pass(commands_, pass, canvas.framebuffer, canvas.size, {VkClearValue{}, VkClearValue{}});
  }
  void end(TimedPass pass) const {
    vkCmdEndRenderPass(commands_);
    frame_.timer.finish(commands_, pass);
  }
  void use(VkPipeline pipeline, VkDeviceSize vertices_at) const {
    vkCmdBindPipeline(commands_, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    vkCmdBindVertexBuffers(commands_, 0, 1, &source_.buffer, &vertices_at);
  }
  void cover(VkPipeline pipeline, Sight sight = {}) const {
    vkCmdBindPipeline(commands_, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    vkCmdDraw(commands_, 3, 1, 0, std::uint32_t(sight));
  }

  void draw_shadows() {
    const auto begin_map = [this](std::size_t map) {
      const std::uint32_t pixels = renderer_.shadows_[map].pixels;
      begin_pass(commands_, passes_.shadow_pass, renderer_.shadow_framebuffers_[map], {pixels, pixels},
                 {{.depthStencil = {1, 0}}});
      const auto number = std::int32_t(map);
      vkCmdPushConstants(commands_, passes_.layout, VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof number, &number);
    };
    for (const auto& [map, batch] : casters_) {
      begin_map(map);
      meshes_.record(commands_, batch, passes_.shadow, source_);
      vkCmdEndRenderPass(commands_);
    }
    const bool casts = figures_cast() && !renderer_.figures_.batches().empty();
    if (std::exchange(renderer_.has_figure_shadows_, casts) || casts) {
      begin_map(renderer_.shadows_.figure_map());
      if (casts) renderer_.models_.record(commands_, renderer_.figures_, source_.buffer, figures_at_, true);
      vkCmdEndRenderPass(commands_);
    }
    frame_.timer.finish(commands_, TimedPass::shadows);
  }

  void draw_surfaces() {
    Statistics& drawn =
        renderer_.statistics_ = {steady_.triangles + fading_.triangles, steady_.chunks + fading_.chunks};
    begin(passes_.surface_pass, targets_.surface_canvas);
    drawn.draw_calls = meshes_.record(commands_, steady_, passes_.terrain, source_);
    drawn.draw_calls += meshes_.record(commands_, fading_, passes_.fading_terrain, source_);
    if (scene_.mask) meshes_.record(commands_, clear_, passes_.fading_terrain, source_);
    frame_.timer.finish(commands_, TimedPass::terrain);
    drawn.figure_triangles =
        renderer_.models_.record(commands_, renderer_.figures_, source_.buffer, figures_at_, false);
    frame_.timer.finish(commands_, TimedPass::figures);
    use(passes_.sprigs, sprigs_at_);
    drawn.sprig_triangles = renderer_.sprigs_.record(commands_);
    end(TimedPass::sprigs);
  }

  void draw_liquids() {
    if (!std::exchange(targets_.has_drawn_liquid, true) || has_liquids()) {
      begin(passes_.liquid_pass, targets_.liquid_canvas);
      use(passes_.liquid, liquid_vertices_at_);
      vkCmdBindIndexBuffer(commands_, source_.buffer, liquid_indices_at_, VK_INDEX_TYPE_UINT32);
      if (!renderer_.liquid_indices_.empty())
        vkCmdDrawIndexed(commands_, std::uint32_t(renderer_.liquid_indices_.size()), 1, 0, 0, 0);
      meshes_.record(commands_, sheets_, passes_.sheet, source_);
      vkCmdEndRenderPass(commands_);
    }
    frame_.timer.finish(commands_, TimedPass::liquids);
  }

  void draw_light() const {
    begin(passes_.sky_pass, targets_.sky_canvas);
    if (!scene_.mask) cover(passes_.sky);
    end(TimedPass::sky);
    begin(passes_.light_pass, targets_.light_canvas);
    if (!scene_.mask) {
      cover(passes_.classify.at(has_liquids() ? 1 : 0));
      cover(passes_.light.at(scene_.parts->lattice().steps_up() ? 1 : 0), Sight::dry_land);
    }
    end(TimedPass::light);
  }

  void draw_composite() const {
    const auto show = [this](Sight sight, Sight as) { cover(passes_.composite[std::size_t(as)], sight); };
    begin(passes_.composite_pass, targets_.composite_canvas);
    // Only the last covers every pixel.
    if (scene_.mask || is_under_water(scene_)) {
      show(Sight::under_water, Sight::under_water);
    } else {
      cover(has_stars(scene_) ? passes_.starry_sky : passes_.composite[std::size_t(Sight::open_air)], Sight::open_air);
      show(Sight::dry_land, Sight::dry_land);
      if (uniforms_.cloud_cover > 0) show(Sight::clouded_land, Sight::clouded_land);
      if (uniforms_.has_sea != 0) show(Sight::shallows, Sight::shallows);
      if (uniforms_.has_sea != 0) show(Sight::deep_sea, Sight::shallows);
      if (has_liquids()) show(Sight::liquid, Sight::liquid);
    }
    if (!scene_.mask) {
      meshes_.record(commands_, clear_, passes_.clear_tint, source_);
      meshes_.record(commands_, clear_, passes_.clear_shine, source_);
      use(passes_.specks, specks_at_);
      if (!scene_.specks.empty()) vkCmdDraw(commands_, 6, std::uint32_t(scene_.specks.size()), 0, 0);
    }
    end(TimedPass::composite);
  }

  void draw_output(const Overlay& overlay) const {
    for (std::size_t step = 0; step < passes_.glare.size(); ++step) {
      begin(passes_.glare_pass, targets_.glare_canvases[step % 2]);
      cover(passes_.glare[step]);
      vkCmdEndRenderPass(commands_);
    }
    frame_.timer.finish(commands_, TimedPass::glare);
    begin(passes_.output_pass, targets_.output_canvas);
    cover(passes_.output);
    use(passes_.ghost, ghosts_at_);
    if (!scene_.ghosts.empty() && !scene_.mask) vkCmdDraw(commands_, std::uint32_t(scene_.ghosts.size()), 1, 0, 0);
    if (overlay) overlay(commands_);
    end(TimedPass::output);
  }

  Renderer& renderer_;
  const Passes& passes_;
  Targets& targets_;
  Frame& frame_;
  const Scene& scene_;
  FrameUniforms uniforms_;
  DrawBatches meshes_;
  std::vector<std::pair<std::size_t, DrawBatches::Batch>> casters_;  ///< For each shadow map that is due.
  DrawBatches::Batch steady_, fading_, clear_, sheets_;
  DrawBatches::Source source_{};
  // In the frame's stream.
  VkDeviceSize figures_at_ = 0, sprigs_at_ = 0, liquid_vertices_at_ = 0, liquid_indices_at_ = 0, specks_at_ = 0,
               ghosts_at_ = 0;
  VkCommandBuffer commands_ = VK_NULL_HANDLE;
};

VkCommandBuffer Renderer::record(Frame& frame, const Scene& scene, const Overlay& overlay) {
  ++frame_count_;
  arena_.begin_frame(frames_in_flight);
  return Recording(*this, frame, scene).record(overlay);
}

}  // namespace terrella
