#include "base/os/user.hpp"

#include <array>
#include <cstdlib>
#include <ctime>

namespace terrella {
namespace {

std::filesystem::path base_folder(const char* variable, const char* under_home) {
  const char* set = std::getenv(variable);
  const char* home = std::getenv("HOME");
  return (set != nullptr && set[0] == '/' ? std::filesystem::path(set)
                                          : std::filesystem::path(home != nullptr ? home : ".") / under_home) /
         "terrella";
}

}  // namespace

std::string login_name() {
  const char* name = std::getenv("USER");
  return name != nullptr ? name : "";
}

std::filesystem::path config_folder() { return base_folder("XDG_CONFIG_HOME", ".config"); }
std::filesystem::path data_folder() { return base_folder("XDG_DATA_HOME", ".local/share"); }
std::filesystem::path cache_folder() { return base_folder("XDG_CACHE_HOME", ".cache"); }

std::string local_time(const char* format, std::chrono::system_clock::time_point time) {
  const std::time_t seconds = std::chrono::system_clock::to_time_t(time);
  std::tm local{};
  std::array<char, 64> text{};
  return {text.data(), std::strftime(text.data(), text.size(), format, localtime_r(&seconds, &local))};
}

}  // namespace terrella
