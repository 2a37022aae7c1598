#pragma once

#include <map>

#include "render/figure_batches.hpp"
#include "render/passes.hpp"

namespace terrella {

/// Keeps models on the GPU, each from when it is first drawn until nothing else holds it, and draws batches of them.
class ModelShelf {
 public:
  /// Both must outlive it.
  ModelShelf(const Gpu& gpu, const Passes& passes);

  /// Uploads what is new. Call it before the frame's commands are begun.
  void prepare(const FigureBatches& figures);
  /// `stream` holds their instances at an offset. Returns the number of triangles.
  std::size_t record(VkCommandBuffer commands, const FigureBatches& figures, VkBuffer stream, VkDeviceSize instances_at,
                     bool as_shadows) const;

 private:
  struct Uploaded {
    GpuBuffer geometry;  ///< The vertices, and then each part's indices.
    GpuBuffer morphs;
    std::map<std::pair<int, bool>, GpuImage> textures;  ///< By image, and whether it holds colours.
    std::vector<TextureSet> sets;                       ///< For each part.
    int frames_unowned = 0;
  };

  Uploaded upload(const ModelData& model);
  VkSampler sampler_for(const ModelData::Map& map);

  const Gpu& gpu_;
  const Passes& passes_;
  GpuImage white_;
  std::map<std::tuple<ModelData::Wrap, ModelData::Wrap, bool>, vk::Sampler> samplers_;
  std::map<std::shared_ptr<const ModelData>, Uploaded> models_;
};

}  // namespace terrella
