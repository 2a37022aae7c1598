# Every library that the project uses. scripts/setup installs them.

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(absl REQUIRED)
find_package(fmt REQUIRED)
find_package(glm REQUIRED)
find_package(hwy REQUIRED)
find_package(PNG REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

# Debian 12 has no EnTT: scripts/setup may have put it in .deps, and otherwise it is fetched.
find_package(EnTT 3.16 QUIET HINTS ${PROJECT_SOURCE_DIR}/.deps/entt)
if(NOT EnTT_FOUND)
  include(FetchContent)
  FetchContent_Declare(EnTT GIT_REPOSITORY https://github.com/skypjack/entt.git GIT_TAG v3.16.0 GIT_SHALLOW ON)
  FetchContent_MakeAvailable(EnTT)
  get_target_property(entt_includes EnTT INTERFACE_INCLUDE_DIRECTORIES)
  set_target_properties(EnTT PROPERTIES INTERFACE_SYSTEM_INCLUDE_DIRECTORIES "${entt_includes}")
endif()

if(TERRELLA_GRAPHICS)
  find_package(Vulkan REQUIRED)
  find_program(TERRELLA_GLSLC glslc REQUIRED)
  pkg_check_modules(sdl2 REQUIRED IMPORTED_TARGET sdl2)
  pkg_check_modules(imgui REQUIRED IMPORTED_TARGET imgui)
endif()
