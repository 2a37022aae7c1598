#include <fmt/format.h>

#include <glm/gtc/quaternion.hpp>

#include "base/os/files.hpp"
#include "base/srgb.hpp"
#include "base/text.hpp"
#include "model/posing.hpp"

namespace terrella {
namespace {

// It looks at a few moments of each clip, and at a thousand of the vertices.
float reach_in(const ModelData& model, std::span<const ClipMoment> moments) {
  std::vector<glm::vec4> palette;
  Poser().pose(model, moments, palette);
  const std::size_t stride = moments.empty() ? 1 : model.vertices.size() / 1000 + 1;
  float reach = 0;
  for (std::size_t i = 0; i < model.vertices.size(); i += stride)
    reach = std::max(reach, glm::length(posed_position(model, model.vertices[i], palette)));
  return reach * 1.2F;
}

void reach_through(ModelData& model, std::size_t clip) {
  constexpr int moments = 8;
  for (int i = 0; i <= moments; ++i) {
    const ClipMoment moment = {clip, model.clips[clip].seconds * float(i) / moments};
    model.reach = std::max(model.reach, reach_in(model, {&moment, 1}));
  }
}

std::shared_ptr<ModelData> measured(ModelData model) {
  model.reach = reach_in(model, {});
  for (std::size_t clip = 0; clip < model.clips.size(); ++clip) reach_through(model, clip);
  return std::make_shared<ModelData>(std::move(model));
}

}  // namespace

std::optional<std::size_t> ModelData::find_clip(std::string_view name) const {
  const auto found = std::ranges::find(clips, name, &Clip::name);
  return found != clips.end() ? std::optional(std::size_t(found - clips.begin())) : std::nullopt;
}

AnimatedModel::AnimatedModel() : data_(std::make_shared<ModelData>()) {}
AnimatedModel::AnimatedModel(const ModelMesh& mesh) : AnimatedModel() { add_part(mesh); }

AnimatedModel AnimatedModel::read(const std::filesystem::path& path) {
  const std::string bytes = read_file(path, max_file_bytes);
  AnimatedModel model;
  try {
    model.data_ =
        measured(parse_gltf({reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()}, path.parent_path()));
  } catch (const Error& fault) {
    throw Error(fmt::format("{}: {}", path.string(), fault.what()));
  }
  return model;
}

AnimatedModel AnimatedModel::parse(std::span<const std::uint8_t> bytes) {
  require_range("a model's size in bytes", double(bytes.size()), 0, max_file_bytes);
  AnimatedModel model;
  model.data_ = measured(parse_gltf(bytes, std::nullopt));
  return model;
}

ModelData& AnimatedModel::data_to_change() {
  if (data_.use_count() > 1) data_ = std::make_shared<ModelData>(*data_);
  return *data_;
}

int AnimatedModel::add_part(const ModelMesh& mesh, const Vec3& pivot, std::optional<int> parent) {
  if (mesh.vertices.size() % 3 != 0) throw UsageError("a model needs three vertices for each triangle");
  if (data_->to_entity != glm::mat3(1)) throw UsageError("a model from a file cannot be given parts");
  require_range("a model's number of parts", double(data_->joints.size() + 1), 0, ModelData::most_joints);
  if (parent) require_range("a part's parent", *parent, 0, double(data_->nodes.size()) - 1);
  ModelData& model = data_to_change();
  const std::size_t number = model.nodes.size();
  const glm::vec3 from_parent =
      glm::vec3(pivot) + (parent ? model.joints[std::size_t(*parent)].inverse_bind[3] : glm::vec3(0));
  model.nodes.push_back({parent.value_or(-1), {.translation = from_parent}});
  model.joints.push_back({number});
  model.joints.back().inverse_bind[3] = -pivot;
  model.parts.resize(1);
  for (const auto& [position, normal, paint] : mesh.vertices) {
    model.parts[0].indices.push_back(std::uint32_t(model.vertices.size()));
    model.vertices.push_back(
        {position, normal, {}, {linear_colour(paint.colour), 1}, paint.glow, {std::uint16_t(number)}});
    model.reach = std::max(model.reach, glm::length(position));
  }
  return int(number);
}

void AnimatedModel::add_clip(const std::string& name, double seconds,
                             const std::function<PartMotion(int, double)>& motion) {
  using Path = ModelData::Channel::Path;
  require_range("a clip's length in seconds", seconds, 0.01, 600);
  if (data_->find_clip(name)) throw UsageError(fmt::format("there is already a clip called '{}'", name));
  const int steps = std::max(int(std::ceil(seconds * 30)), 16);
  ModelData::Clip clip = {name, float(seconds), {}};
  for (std::size_t node = 0; node < data_->nodes.size(); ++node) {
    std::array<ModelData::Channel, 3> channels = {
        {{node, Path::translation}, {.target = node, .path = Path::rotation, .width = 4}, {node, Path::scale}}};
    const ModelData::Transform& rest = data_->nodes[node].rest;
    std::array<bool, 3> moves{};
    for (int step = 0; step <= steps; ++step) {
      const auto [shift, turn, scale] = motion(int(node), double(step) / steps);
      const glm::quat turned = rest.rotation * glm::quat(glm::vec3(turn));
      const std::array<glm::vec4, 3> values = {{{rest.translation + glm::vec3(shift), 0},
                                                {turned.x, turned.y, turned.z, turned.w},
                                                {rest.scale * glm::vec3(scale), 0}}};
      moves = {moves[0] || shift != Vec3(0), moves[1] || turn != Vec3(0), moves[2] || scale != Vec3(1)};
      for (std::size_t i = 0; i < channels.size(); ++i) {
        channels[i].times.push_back(float(seconds * step / steps));
        for (std::size_t part = 0; part < channels[i].width; ++part) channels[i].values.push_back(values[i][int(part)]);
      }
    }
    for (std::size_t i = 0; i < channels.size(); ++i) {
      if (moves[i]) clip.channels.push_back(std::move(channels[i]));
    }
  }
  ModelData& model = data_to_change();
  model.clips.push_back(std::move(clip));
  reach_through(model, model.clips.size() - 1);
}

std::size_t AnimatedModel::triangles() const {
  std::size_t corners = 0;
  for (const ModelData::Part& part : data_->parts) corners += part.indices.size();
  return corners / 3;
}

std::vector<AnimatedModel::Clip> AnimatedModel::clips() const {
  std::vector<Clip> list;
  list.reserve(data_->clips.size());
  for (const ModelData::Clip& clip : data_->clips) list.push_back({clip.name, clip.seconds});
  return list;
}

AnimatedModel::Bounds AnimatedModel::bounds(std::optional<std::size_t> clip, double seconds) const {
  if (clip && *clip >= data_->clips.size()) throw UsageError(fmt::format("the model has no clip number {}", *clip));
  require_range("the time in a clip", seconds, -1e9, 1e9);
  const ClipMoment moment = {clip.value_or(0), float(seconds)};
  std::vector<glm::vec4> palette;
  Poser().pose(*data_, {&moment, clip ? 1U : 0U}, palette);
  Bounds box = {Vec3(HUGE_VAL), Vec3(-HUGE_VAL)};
  for (const ModelData::Part& part : data_->parts) {
    for (const std::uint32_t index : part.indices) {
      const Vec3 position = posed_position(*data_, data_->vertices[index], palette);
      box = {glm::min(box.low, position), glm::max(box.high, position)};
    }
  }
  return triangles() > 0 ? box : Bounds();
}

}  // namespace terrella
