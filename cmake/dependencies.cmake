# What the build needs. scripts/setup installs it.

include(cmake/libraries.cmake)
terrella_find_libraries(grid REQUIRED)
terrella_find_libraries(engine REQUIRED)
if(TERRELLA_GRAPHICS)
  terrella_find_libraries(client REQUIRED)
  find_program(TERRELLA_GLSLC glslc REQUIRED)
endif()

# These two are headers alone, and no user of the library needs them.
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

# Debian has no EnTT: scripts/setup may have put it in .deps, and otherwise it is fetched.
if(NOT TARGET EnTT::EnTT)
  find_package(EnTT 3.16 QUIET HINTS ${PROJECT_SOURCE_DIR}/.deps/entt)
endif()
if(NOT TARGET EnTT::EnTT)
  include(FetchContent)
  FetchContent_Declare(EnTT GIT_REPOSITORY https://github.com/skypjack/entt.git GIT_TAG v3.16.0 GIT_SHALLOW ON)
  FetchContent_MakeAvailable(EnTT)
  get_target_property(entt_includes EnTT INTERFACE_INCLUDE_DIRECTORIES)
  set_target_properties(EnTT PROPERTIES INTERFACE_SYSTEM_INCLUDE_DIRECTORIES "${entt_includes}")
endif()
