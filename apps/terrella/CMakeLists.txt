add_executable(terrella
  command.cpp edit_commands.cpp main.cpp mesh_commands.cpp planet_commands.cpp report.cpp view_commands.cpp
  world_commands.cpp)
terrella_configure(terrella)
target_compile_definitions(terrella PRIVATE
  TERRELLA_VERSION="${PROJECT_VERSION}" TERRELLA_GRAPHICS=$<BOOL:${TERRELLA_GRAPHICS}>)
target_link_libraries(terrella PRIVATE
  terrella::engine CLI11::CLI11 nlohmann_json::nlohmann_json $<TARGET_NAME_IF_EXISTS:terrella::client>)
