#include "ui/play/models.hpp"

#include "game/rules.hpp"

namespace terrella {

std::shared_ptr<const ModelData> model_for(const Rules& rules, Model model, std::string_view name) {
  if (model == Model::explorer) return explorer_model(name);
  const std::size_t own = std::size_t(model) - Rules::first_own_model;
  return own < rules.models.size() ? rules.models[own].value : nullptr;
}

}  // namespace terrella
