# Each module links only what it may use, and its tests link only it, so a wrong dependency fails to build.

terrella_module(core USES absl::flat_hash_map absl::flat_hash_set absl::inlined_vector absl::strings fmt::fmt glm::glm hwy::hwy
       PkgConfig::terrella_icu-uc PkgConfig::terrella_libxxhash Threads::Threads)
terrella_module(grid USES terrella::core)
terrella_module(terrain USES terrella::core PkgConfig::terrella_libzstd)
terrella_module(surface USES terrella::terrain)
terrella_module(hex USES terrella::grid terrella::surface)
terrella_module(smooth USES terrella::surface)
terrella_module(meshing USES terrella::terrain)
terrella_module(storage USES terrella::terrain SQLite::SQLite3)

terrella_module(formats
  USES terrella::terrain JPEG::JPEG meshoptimizer::meshoptimizer PNG::PNG pugixml::pugixml terrella_geotiff TIFF::TIFF
       tomlplusplus::tomlplusplus $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
terrella_module(sim USES terrella::terrain)
terrella_module(dweller USES terrella::hex terrella::sim)
terrella_module(world USES terrella::formats terrella::hex terrella::meshing terrella::smooth terrella::storage)
terrella_module(cli USES terrella::world $<BUILD_INTERFACE:CLI11::CLI11> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
target_compile_definitions(terrella_cli PRIVATE TERRELLA_VERSION="${PROJECT_VERSION}")
terrella_module(net USES terrella::core OpenSSL::SSL PkgConfig::terrella_libenet)
terrella_module(replica USES terrella::sim terrella::storage $<BUILD_INTERFACE:EnTT::EnTT>)
target_include_directories(terrella_replica INTERFACE $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/terrella-entt>)
terrella_module(game USES terrella::dweller terrella::replica terrella::world)
terrella_module(engine USES terrella::cli terrella::game terrella::net)

# Highway includes these once for each SIMD target, and CLI11 is slow to compile.
set_source_files_properties(
  core/noise.cpp hex/prism_mesher.cpp surface/marching_cubes.cpp terrain/block_overlays.cpp terrain/survey.cpp
  cli/program.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_source_files_properties(cli/program.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)

if(NOT TERRELLA_GRAPHICS)
  return()
endif()
terrella_module(render USES terrella::formats terrella::meshing Vulkan::Vulkan)
# For the portability subset.
target_compile_definitions(terrella_render PRIVATE VK_ENABLE_BETA_EXTENSIONS)
foreach(shader model.frag model.vert output.frag screen.vert shadow.vert terrain.frag terrain.vert)
  string(REPLACE . _ name ${shader})
  terrella_shader(terrella_render render/shaders/${shader} ${name})
endforeach()
terrella_shader(terrella_render render/shaders/terrain.frag fading_frag -DFADING)
foreach(samples 1 4)
  terrella_shader(terrella_render render/shaders/classify.frag classify_frag_${samples} -DSAMPLES=${samples})
  terrella_shader(terrella_render render/shaders/composite.frag composite_frag_${samples} -DSAMPLES=${samples})
endforeach()
terrella_module(client USES terrella::engine terrella::render terrella_imgui PkgConfig::terrella_sdl2)
