# Each module links only what it may use, and its tests link only it, so a wrong dependency fails to build.

terrella_module(core USES absl::flat_hash_map absl::flat_hash_set absl::inlined_vector absl::strings fmt::fmt glm::glm hwy::hwy
       PkgConfig::xxhash Threads::Threads)
terrella_module(grid USES terrella::core)
terrella_module(terrain USES terrella::core)
terrella_module(surface USES terrella::terrain)
terrella_module(hex USES terrella::grid terrella::surface)
terrella_module(smooth USES terrella::surface)
terrella_module(meshing USES terrella::terrain)
terrella_module(storage USES terrella::terrain PkgConfig::zstd SQLite::SQLite3)

include(formats/module.cmake)
terrella_module(sim USES terrella::terrain EnTT::EnTT)
terrella_module(dweller USES terrella::hex terrella::sim)
terrella_module(world USES terrella::formats terrella::hex terrella::meshing terrella::smooth terrella::storage)
terrella_module(cli USES terrella::world CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_definitions(terrella_cli PRIVATE TERRELLA_VERSION="${PROJECT_VERSION}")
terrella_module(engine USES terrella::cli terrella::dweller terrella::world)

# Highway includes these once for each SIMD target, and CLI11 is slow to compile.
set_source_files_properties(core/noise.cpp surface/marching_cubes.cpp cli/program.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

if(NOT TERRELLA_GRAPHICS)
  return()
endif()
terrella_module(render USES terrella::formats terrella::meshing Vulkan::Vulkan)
foreach(shader model.frag model.vert output.frag screen.vert shadow.vert terrain.frag terrain.vert)
  string(REPLACE . _ name ${shader})
  terrella_shader(terrella_render render/shaders/${shader} ${name})
endforeach()
terrella_shader(terrella_render render/shaders/terrain.frag fading_frag -DFADING)
foreach(samples 1 4)
  terrella_shader(terrella_render render/shaders/classify.frag classify_frag_${samples} -DSAMPLES=${samples})
  terrella_shader(terrella_render render/shaders/composite.frag composite_frag_${samples} -DSAMPLES=${samples})
endforeach()
terrella_module(client USES terrella::engine terrella::render PkgConfig::imgui PkgConfig::sdl2)
