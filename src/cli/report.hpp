#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <variant>
#include <vector>

namespace terrella {

/// What a command has found, in the order to show it.
struct Field {
  using Counts = std::map<std::string, std::int64_t>;
  using Rows = std::vector<std::vector<Field>>;
  struct Group {
    std::vector<Field> fields;
  };

  std::string name;
  std::variant<std::monostate, bool, std::int64_t, std::uint64_t, double, std::string, Counts, std::vector<int>,
               std::vector<double>, Rows, Group, std::vector<std::vector<double>>>
      value;
};

/// Prints one JSON object, or a line for each field.
void print_report(const std::vector<Field>& fields, bool json);

/// Prints one JSON object with the rows under a name, or a numbered line for each.
void print_list(const std::string& name, const Field::Rows& rows, bool json);

/// One line on standard error.
void print_warning(const std::string& line);

/// A bar on standard error, if that is a terminal. It goes away with this object.
class ProgressBar {
 public:
  explicit ProgressBar(std::string label) : label_(std::move(label)) {}
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { clear(); }

  void show(double share);
  void clear();

 private:
  std::string label_;
  int percent_ = -1;
};

}  // namespace terrella
