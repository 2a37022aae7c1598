#include "ui/menus/network_pages.hpp"

#include "ui/window/widgets.hpp"

namespace terrella {

NetworkPages::NetworkPages(Settings& settings, ServerOptions hosting)
    : settings_(settings), hosting_(std::move(hosting)) {
  fill_in({settings.server, settings.name}, "");
}

void NetworkPages::fill_in(const JoinOptions& options, std::string changed_key) {
  const auto set = [](auto& field, const std::string& text) { field[text.copy(field.data(), field.size() - 1)] = 0; };
  set(server_, options.server);
  set(name_, options.name.empty() ? default_player_name() : options.name);
  set(password_, options.password);
  set(invitation_, options.invitation);
  changed_key_ = std::move(changed_key);
}

void NetworkPages::draw_name_and_password(const char* hint) {
  gui::text_field("Name", "", name_);
  ImGui::InputTextWithHint("Password", hint, password_.data(), password_.size(), ImGuiInputTextFlags_Password);
}

JoinOptions NetworkPages::chosen() {
  const auto typed = [](const auto& field) { return std::string(trimmed(field.data())); };
  JoinOptions options = {typed(server_), typed(name_), typed(password_)};
  settings_.server = options.server;
  if (!fault_in_name(options.name)) settings_.name = options.name;
  return options;
}

std::optional<JoinOptions> NetworkPages::draw_join() {
  if (ImGui::InputTextWithHint("Server", "HOST[:PORT]", server_.data(), server_.size())) changed_key_.clear();
  draw_name_and_password("if it has one");
  gui::text_field("Invitation", "if the host gave you a code", invitation_);
  ImGui::Separator();
  const bool joins = gui::button("Join");
  const bool trusts = !changed_key_.empty() && gui::button("Trust the new key, and join");
  if (!joins && !trusts) return std::nullopt;
  JoinOptions options = chosen();
  if (options.server.empty()) options.server = JoinOptions().server;
  options.invitation = trimmed(invitation_.data());
  if (trusts) options.accept_key = changed_key_;
  return options;
}

std::optional<std::pair<JoinOptions, ServerOptions>> NetworkPages::draw_host() {
  draw_name_and_password("optional");
  ImGui::InputScalar("Port", ImGuiDataType_U16, &hosting_.port);
  ImGui::Checkbox("Let other machines in", &is_public_);
  ImGui::Checkbox("Let guests travel to their markers", &hosting_.travel);
  const bool is_open = is_public_ && trimmed(password_.data()).empty();
  gui::text(!is_public_ ? "Only players on this machine can join."
            : is_open   ? "With no password, anyone who can reach this machine can join and change the world."
                        : "Anyone who has the password can join.",
            is_open ? gui::accent : gui::dim, gui::menu_width());
  ImGui::Separator();
  if (!gui::button("Host and play")) return std::nullopt;
  const JoinOptions join = chosen();
  hosting_.address = is_public_ ? "0.0.0.0" : "127.0.0.1";
  hosting_.password = join.password;
  return std::pair(join, hosting_);
}

}  // namespace terrella
