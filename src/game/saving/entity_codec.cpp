#include "game/saving/entity_codec.hpp"

#include <fmt/format.h>

namespace terrella {
namespace {

constexpr std::size_t largest_saved_entity = 1 << 20;

struct UnknownComponents {
  SavedComponents components;
};

}  // namespace

EntityCodec::EntityCodec(const Rules& rules, entt::registry& registry, const Palette& palette, GameRecord& record,
                         Identities& identities)
    : rules_(rules), registry_(registry), palette_(palette), record_(record), identities_(identities) {
  for (const SavedType& type : rules.saved) {
    const auto found = std::ranges::find(record.types, std::pair(type.name, type.version));
    places_.push_back(std::uint32_t(found - record.types.begin()));
    if (found == record.types.end()) record.types.emplace_back(type.name, type.version);
  }
  for (const auto& [name, version] : record.types) {
    const auto found = std::ranges::find(rules.saved, name, &SavedType::name);
    types_.push_back(found != rules.saved.end() ? &*found : nullptr);
  }
}

bool EntityCodec::is_worth_saving(entt::entity entity) const {
  return registry_.all_of<UnknownComponents>(entity) ||
         std::ranges::any_of(std::span(rules_.saved).subspan(rules_.first_own_saved), [&](const SavedType& type) {
           const entt::sparse_set* storage = registry_.storage(type.id);
           return storage != nullptr && storage->contains(entity);
         });
}

void EntityCodec::for_each_worth_saving(const std::function<void(entt::entity)>& visit) const {
  for (const entt::entity entity : registry_.view<UnknownComponents>()) visit(entity);
  for (const SavedType& type : std::span(rules_.saved).subspan(rules_.first_own_saved)) {
    const entt::sparse_set* storage = registry_.storage(type.id);
    if (storage == nullptr) continue;
    for (const entt::entity entity : *storage) {
      if (entity != entt::tombstone) visit(entity);
    }
  }
}

Bytes EntityCodec::encode(entt::entity entity, bool is_player) {
  const auto* unknown = registry_.try_get<UnknownComponents>(entity);
  SavedComponents components = unknown != nullptr ? unknown->components : SavedComponents();
  for (std::size_t i = is_player ? rules_.first_own_saved : 0; i < rules_.saved.size(); ++i) {
    const entt::sparse_set* storage = registry_.storage(rules_.saved[i].id);
    const bool has_it = storage != nullptr && storage->contains(entity);
    if (!has_it && !is_player) continue;
    detail::Writer writer({}, this);
    if (has_it) rules_.saved[i].store(storage->value(entity), writer);
    const Bytes& bytes = components.emplace_back(places_[i], std::move(writer).finish()).second;
    if (bytes.size() > largest_saved_entity)
      throw UsageError(fmt::format("the saved component '{}' takes {} bytes; the limit is {}", rules_.saved[i].name,
                                   bytes.size(), largest_saved_entity));
  }
  // So the bytes do not depend on the order in which the game added the types.
  std::ranges::sort(components, {}, &SavedComponents::value_type::first);
  return to_bytes(components);
}

void EntityCodec::decode(entt::entity entity, const Bytes& bytes) {
  std::optional<SavedComponents> components = from_bytes<SavedComponents>(bytes);
  if (!components) throw Error("a saved entity is damaged; restore the world from a backup");
  registry_.remove<UnknownComponents>(entity);
  for (auto& [place, data] : *components) {
    const SavedType* type = place < types_.size() ? types_[place] : nullptr;
    if (type == nullptr) {
      registry_.get_or_emplace<UnknownComponents>(entity).components.emplace_back(place, std::move(data));
    } else if (data.empty()) {
      if (entt::sparse_set* storage = registry_.storage(type->id)) storage->remove(entity);
    } else {
      const int version = record_.types[place].second;
      detail::Reader reader(data, this, version);
      type->restore(registry_, entity, reader);
      if (reader.is_finished()) continue;
      throw Error(
          fmt::format("a saved '{}' of version {} does not fit the fields that the game has for that version, "
                      "and is left as it is; when fields change, raise the version",
                      type->name, version));
    }
  }
}

// A built-in material or a nameless model is its number. Any other is a number that none has, and then its name.
void EntityCodec::write(detail::Handle kind, std::uint32_t number, detail::Writer& to) {
  if (kind == detail::Handle::entity) return to.whole(identities_.id_of(entt::entity(number)));
  const std::size_t model = number - Rules::first_own_model;
  const bool is_material = kind == detail::Handle::material;
  std::string name = is_material && palette_.own().contains(Material(number)) ? palette_[Material(number)].name
                     : !is_material && model < rules_.models.size()           ? rules_.models[model].name
                                                                              : "";
  to.whole(name.empty() ? number + 1 : 0);
  if (!name.empty()) to(name);
}

std::uint32_t EntityCodec::read(detail::Handle kind, detail::Reader& from) {
  std::uint64_t number = 0;
  from.whole(number);
  if (kind == detail::Handle::entity) return entt::to_integral(identities_.entity_with(number));
  if (number > 0) return std::uint32_t(number - 1);
  std::string name;
  from(name);
  if (kind == detail::Handle::material) return std::uint32_t(palette_.find(name).value_or(Material::stone));
  const auto found = std::ranges::find_if(rules_.models, [&name](const auto& model) { return model.name == name; });
  return found != rules_.models.end()
             ? std::uint32_t(Rules::first_own_model + std::size_t(found - rules_.models.begin()))
             : std::uint32_t(Model::invisible);
}

}  // namespace terrella
