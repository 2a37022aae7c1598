#include "cli/report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/os/terminal.hpp"
#include "base/text.hpp"

namespace terrella {
namespace {

using Json = nlohmann::ordered_json;

Json to_json(std::monostate /*none*/) { return nullptr; }
Json to_json(const auto& value) { return value; }
Json to_json(const std::vector<Field>& fields);
Json to_json(const Field::Group& group) { return to_json(group.fields); }

Json to_json(const Field::Rows& rows) {
  Json list = Json::array();
  for (const std::vector<Field>& row : rows) list.push_back(to_json(row));
  return list;
}

Json to_json(const std::vector<Field>& fields) {
  Json object = Json::object();
  for (const auto& [name, value] : fields)
    object[name] = std::visit([](const auto& held) { return to_json(held); }, value);
  return object;
}

std::string to_text(const Json& value) {
  if (value.is_string()) return printable(value.get<std::string>());
  if (value.is_number_float()) return fmt::format("{:.9g}", value.get<double>());
  if (value.is_boolean()) return value.get<bool>() ? "yes" : "no";
  if (value.empty()) return "none";
  if (!value.is_structured()) return value.dump();
  std::vector<std::string> parts;
  for (const auto& [name, part] : value.items()) {
    if (value.is_array()) {
      parts.push_back(to_text(part));
    } else {
      parts.push_back(part.is_number_integer() ? part.dump() + " " + name : name + " " + to_text(part));
    }
  }
  if (value.is_array() && value.front().is_number()) return fmt::format("[{}]", fmt::join(parts, ","));
  return fmt::to_string(fmt::join(parts, value.is_array() ? "; " : ", "));
}

}  // namespace

void print_report(const std::vector<Field>& fields, bool json) {
  const Json object = to_json(fields);
  if (json) {
    fmt::print("{}\n", object.dump(-1, ' ', false, Json::error_handler_t::replace));
    return;
  }
  for (const auto& [name, value] : object.items()) {
    std::string label = name + ":";
    std::ranges::replace(label, '_', ' ');
    fmt::print("{:<18} {}\n", label, to_text(value));
  }
}

void print_list(const std::string& name, const Field::Rows& rows, bool json) {
  if (json || rows.empty()) return print_report({{name, rows}}, json);
  for (std::size_t i = 0; i < rows.size(); ++i) print_report({{std::to_string(i + 1), Field::Group{rows[i]}}}, false);
}

void print_warning(const std::string& line) { fmt::print(stderr, "warning: {}\n", printable(line)); }

void ProgressBar::show(double share) {
  const int percent = std::clamp(int(share * 100), 0, 100);
  if (percent == percent_ || !is_terminal(Stream::errors)) return;
  percent_ = percent;
  fmt::print(stderr, "\r{} [{:<25}] {:3}%", label_, std::string(std::size_t(percent / 4), '='), percent);
}

void ProgressBar::clear() {
  if (percent_ >= 0) std::fputs("\r\x1b[K", stderr);
  percent_ = -1;
}

}  // namespace terrella
