#include "model/posing.hpp"

#include <algorithm>
#include <glm/gtc/quaternion.hpp>

namespace terrella {
namespace {

using Channel = ModelData::Channel;

// Reads a channel at one time, by the glTF 2.0 specification's appendix C.
class Between {
 public:
  Between(const Channel& channel, float seconds) : channel_(channel) {
    const std::vector<float>& times = channel.times;
    const auto after = std::size_t(std::ranges::upper_bound(times, seconds) - times.begin());
    from_ = std::max<std::size_t>(after, 1) - 1;
    to_ = channel.curve == Channel::Curve::step ? from_ : std::min(after, times.size() - 1);
    span_ = times[to_] - times[from_];
    share_ = span_ > 0 ? (seconds - times[from_]) / span_ : 0;
  }

  float operator[](std::size_t part) const {
    const auto value = [&](std::size_t index) { return channel_.values[index * channel_.width + part]; };
    if (channel_.curve != Channel::Curve::cubic) return value(from_) + (value(to_) - value(from_)) * share_;
    const float rest = 1 - share_;
    return rest * rest * ((1 + 2 * share_) * value(3 * from_ + 1) + share_ * span_ * value(3 * from_ + 2)) +
           share_ * share_ * ((1 + 2 * rest) * value(3 * to_ + 1) - rest * span_ * value(3 * to_));
  }

  glm::vec3 vector() const { return {(*this)[0], (*this)[1], (*this)[2]}; }

  glm::quat rotation() const {
    if (channel_.curve == Channel::Curve::cubic) return {(*this)[3], (*this)[0], (*this)[1], (*this)[2]};
    const auto key = [this](std::size_t index) {
      const float* value = &channel_.values[4 * index];
      return glm::quat(value[3], value[0], value[1], value[2]);
    };
    const glm::quat from = key(from_);
    const glm::quat to = key(to_);
    // Between keys that are under 16° apart, a straight line is within 0.005° of the arc.
    return glm::dot(from, to) > 0.99F ? from + (to - from) * share_ : glm::slerp(from, to, share_);
  }

 private:
  const Channel& channel_;
  std::size_t from_;
  std::size_t to_;
  float span_;
  float share_;
};

glm::mat4x3 matrix_of(const ModelData::Transform& transform) {
  const glm::mat3 turned = glm::mat3_cast(glm::normalize(transform.rotation));
  return {turned[0] * transform.scale.x, turned[1] * transform.scale.y, turned[2] * transform.scale.z,
          transform.translation};
}

glm::mat4x3 composed(const glm::mat4x3& outer, const glm::mat4x3& inner) {
  const auto turned = [&outer](const glm::vec3& v) { return outer[0] * v.x + outer[1] * v.y + outer[2] * v.z; };
  return {turned(inner[0]), turned(inner[1]), turned(inner[2]), turned(inner[3]) + outer[3]};
}

}  // namespace

void Poser::rest(const ModelData& model, Sampled& into) {
  into.nodes.resize(model.nodes.size());
  std::ranges::transform(model.nodes, into.nodes.begin(), &ModelData::Node::rest);
  into.weights = model.weights;
}

void Poser::sample(const ModelData::Clip& clip, float seconds, Sampled& into) {
  for (const Channel& channel : clip.channels) {
    const Between value(channel, seconds);
    if (channel.path == Channel::Path::weights) {
      for (std::size_t i = 0; i < channel.width; ++i) into.weights[channel.target + i] = value[i];
    } else if (ModelData::Transform& node = into.nodes[channel.target]; channel.path == Channel::Path::rotation) {
      node.rotation = value.rotation();
    } else {
      (channel.path == Channel::Path::scale ? node.scale : node.translation) = value.vector();
    }
  }
}

void Poser::pose(const ModelData& model, std::span<const ClipMoment> moments, std::vector<glm::vec4>& palette) {
  rest(model, pose_);
  float so_far = 1;
  for (const ClipMoment& moment : moments) so_far -= moment.weight;
  so_far = so_far < 1e-4F ? 0 : so_far;
  for (const auto& [clip, seconds, weight] : moments) {
    if (!(weight > 0)) continue;
    if (std::exchange(so_far, so_far + weight) == 0) {
      sample(model.clips[clip], seconds, pose_);
      continue;
    }
    rest(model, layer_);
    sample(model.clips[clip], seconds, layer_);
    const float share = weight / so_far;
    for (std::size_t i = 0; i < pose_.nodes.size(); ++i) {
      auto& [translation, rotation, scale] = pose_.nodes[i];
      const ModelData::Transform& other = layer_.nodes[i];
      translation = glm::mix(translation, other.translation, share);
      rotation = rotation * (1 - share) + other.rotation * std::copysign(share, glm::dot(rotation, other.rotation));
      scale = glm::mix(scale, other.scale, share);
    }
    for (std::size_t i = 0; i < pose_.weights.size(); ++i)
      pose_.weights[i] = std::lerp(pose_.weights[i], layer_.weights[i], share);
  }

  placed_.resize(model.nodes.size());
  for (std::size_t i = 0; i < placed_.size(); ++i) {
    const ModelData::Node& node = model.nodes[i];
    const glm::mat4x3 own = node.matrix ? *node.matrix : matrix_of(pose_.nodes[i]);
    placed_[i] = node.parent < 0 ? own : composed(placed_[std::size_t(node.parent)], own);
  }
  const std::size_t first = palette.size();
  palette.resize(first + 3 * model.joints.size() + (pose_.weights.size() + 3) / 4);
  glm::vec4* next = palette.data() + first;
  for (const auto& [node, inverse_bind] : model.joints) {
    const glm::mat4x3 joint = composed(placed_[node], inverse_bind);
    for (int row = 0; row < 3; ++row) *next++ = {joint[0][row], joint[1][row], joint[2][row], joint[3][row]};
  }
  for (std::size_t i = 0; i < pose_.weights.size(); ++i) next[i / 4][int(i % 4)] = pose_.weights[i];
}

glm::vec3 posed_position(const ModelData& model, const ModelData::Vertex& vertex, std::span<const glm::vec4> palette) {
  glm::vec4 position(vertex.position, 1);
  for (std::uint32_t i = 0; i < vertex.morph.y; ++i) {
    const std::uint32_t weight = vertex.morph.z + i;
    position += model.morphs[2 * (vertex.morph.x + i)] * palette[3 * model.joints.size() + weight / 4][int(weight % 4)];
  }
  glm::vec3 sum(0);
  for (std::size_t i = 0; i < 4; ++i) {
    const glm::vec4* rows = &palette[3 * vertex.joints[i]];
    sum += vertex.weights[int(i)] *
           glm::vec3(glm::dot(rows[0], position), glm::dot(rows[1], position), glm::dot(rows[2], position));
  }
  return sum;
}

}  // namespace terrella
