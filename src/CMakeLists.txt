# The modules are in the order of docs/architecture.md, against which scripts/check_layout.py checks their includes.

terrella_module(base USES absl::flat_hash_map absl::flat_hash_set absl::inlined_vector absl::strings fmt::fmt glm::glm
                          PkgConfig::terrella_icu-uc PkgConfig::terrella_libxxhash Threads::Threads)
terrella_module(voxel USES terrella::base hwy::hwy)
terrella_module(generate USES terrella::voxel PkgConfig::terrella_libzstd)
terrella_module(mesh USES terrella::voxel)
# The grid is a library of its own, for programs that need nothing else.
terrella_module(grid FOLDER kinds/hex/grid USES terrella::base)
terrella_module(kinds WITHOUT hex/grid USES terrella::generate terrella::grid terrella::mesh)
terrella_module(store USES terrella::generate PkgConfig::terrella_libpq
                           $<IF:$<TARGET_EXISTS:SQLite3::SQLite3>,SQLite3::SQLite3,SQLite::SQLite3>)
terrella_module(world USES terrella::kinds terrella::store)
terrella_module(exchange
  USES terrella::world JPEG::JPEG meshoptimizer::meshoptimizer PNG::PNG pugixml::pugixml terrella_geotiff TIFF::TIFF
       tomlplusplus::tomlplusplus $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
terrella_module(model USES terrella::base terrella_tinygltf PkgConfig::terrella_stb)
terrella_module(sim USES terrella::kinds $<BUILD_INTERFACE:EnTT::EnTT>)
target_include_directories(terrella_sim INTERFACE $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/terrella-entt>)
# EnTT numbers types as they are first used, and a hosted server does that on a thread of its own.
target_compile_definitions(terrella_sim PUBLIC ENTT_USE_ATOMIC)
terrella_module(physics USES terrella::sim terrella::world PkgConfig::terrella_bullet-float64)
terrella_module(net USES terrella::sim terrella::world OpenSSL::SSL PkgConfig::terrella_libenet)
terrella_module(game USES terrella::model terrella::net terrella::physics)
terrella_module(server USES terrella::game terrella_civetweb PkgConfig::terrella_prometheus-cpp-core)
terrella_module(session USES terrella::server)
# Programs link it as terrella::engine, which gives them all of the above.
terrella_module(engine FOLDER cli
  USES terrella::exchange terrella::server terrella::session $<BUILD_INTERFACE:CLI11::CLI11>)
target_compile_definitions(terrella_engine PRIVATE TERRELLA_VERSION="${PROJECT_VERSION}")

# Highway includes these once for each SIMD target, and CLI11 is slow to compile.
set_source_files_properties(
  generate/classic/cube_survey.cpp generate/classic/survey.cpp
  generate/geographic/ground/bedding.cpp generate/noise.cpp kinds/hex/prism_mesher.cpp
  mesh/surface/marching_cubes.cpp mesh/surface/volume_mesher.cpp sim/triangle_batch.cpp
  voxel/edits/block_overlays.cpp cli/program.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_source_files_properties(cli/program.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)

if(NOT TERRELLA_GRAPHICS)
  return()
endif()
terrella_module(render USES terrella::exchange terrella::model terrella::sim Vulkan::Vulkan)
# For the portability subset.
target_compile_definitions(terrella_render PRIVATE VK_ENABLE_BETA_EXTENSIONS)
foreach(shader classify.frag clear.frag composite.frag ghost.frag ghost.vert light.frag liquid.frag liquid.vert model.frag
               model.vert output.frag screen.vert shadow.vert sheet.frag sheet.vert sky.frag speck.frag speck.vert sprig.frag sprig.vert
               terrain.frag terrain.vert)
  string(REPLACE . _ name ${shader})
  terrella_shader(terrella_render render/shaders/${shader} ${name})
endforeach()
terrella_shader(terrella_render render/shaders/terrain.frag fading_frag -DFADING)
terrella_shader(terrella_render render/shaders/model.vert model_shadow_vert -DSHADOW)
foreach(step 0 1 2)
  terrella_shader(terrella_render render/shaders/glare.frag glare_${step}_frag -DSTEP=${step})
endforeach()
# So that a change to a shader compiles little else.
set_source_files_properties(render/shader_code.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
terrella_module(audio USES terrella::base PkgConfig::terrella_openal PkgConfig::terrella_sndfile)
terrella_module(client FOLDER ui
  USES terrella::audio terrella::engine terrella::render terrella_imgui PkgConfig::terrella_pangocairo
       PkgConfig::terrella_sdl2)
terrella_shader(terrella_client ui/window/shaders/gui.frag gui_frag)
terrella_shader(terrella_client ui/window/shaders/gui.vert gui_vert)
