# Each module links only what it may use, and its tests link only it, so a wrong dependency fails to build.

terrella_module(core
  SOURCES files.cpp geometry.cpp hash.cpp job_pool.cpp noise.cpp text.cpp
  USES absl::flat_hash_map absl::flat_hash_set absl::inlined_vector absl::strings fmt::fmt glm::glm hwy::hwy
       PkgConfig::xxhash Threads::Threads)

terrella_module(grid SOURCES projection.cpp topology.cpp USES terrella::core)

terrella_module(terrain
  SOURCES biomes.cpp brush.cpp chunk.cpp chunk_streamer.cpp edit.cpp edit_tree.cpp landscape.cpp material.cpp
          overlay.cpp planet.cpp props.cpp ray_cast.cpp survey.cpp terrain.cpp terrain_kind.cpp
  USES terrella::core)

terrella_module(surface SOURCES contour.cpp cube_tables.cpp marching_cubes.cpp transition.cpp USES terrella::terrain)

terrella_module(hex
  SOURCES hex_generator.cpp hex_kind.cpp hex_mesh.cpp prism_mesher.cpp
  USES terrella::grid terrella::surface)

terrella_module(smooth SOURCES smooth_generator.cpp smooth_kind.cpp volume_mesher.cpp USES terrella::surface)

terrella_module(meshing SOURCES chunk_job.cpp detail_tree.cpp mesh_scheduler.cpp USES terrella::terrain)

terrella_module(storage
  SOURCES codec.cpp database.cpp saver.cpp sqlite_store.cpp world_file.cpp writer_lock.cpp
  USES terrella::terrain PkgConfig::zstd SQLite::SQLite3)

terrella_module(formats
  SOURCES mesh_file.cpp picture.cpp toml_file.cpp welded_mesh.cpp
  USES terrella::terrain PNG::PNG tomlplusplus::tomlplusplus)

terrella_module(sim SOURCES capsule.cpp systems.cpp tools.cpp walker.cpp USES terrella::terrain EnTT::EnTT)

terrella_module(dweller SOURCES dweller.cpp systems.cpp USES terrella::hex terrella::sim)

terrella_module(engine
  SOURCES edit_script.cpp history.cpp kinds.cpp map_picture.cpp place.cpp planet_config.cpp simulation.cpp
          solid_export.cpp world.cpp
  USES terrella::dweller terrella::formats terrella::hex terrella::meshing terrella::smooth terrella::storage)

if(NOT TERRELLA_GRAPHICS)
  return()
endif()

terrella_module(render
  SOURCES draw_batches.cpp frame_uniforms.cpp gpu.cpp mesh_arena.cpp passes.cpp pipeline.cpp renderer.cpp resources.cpp
          shadow_views.cpp swapchain.cpp
  USES terrella::formats terrella::meshing Vulkan::Vulkan)
foreach(shader model.frag model.vert output.frag screen.vert shadow.vert terrain.frag terrain.vert)
  string(REPLACE . _ name ${shader})
  terrella_shader(terrella_render render/shaders/${shader} ${name})
endforeach()
terrella_shader(terrella_render render/shaders/terrain.frag fading_frag -DFADING)
foreach(samples 1 4)
  terrella_shader(terrella_render render/shaders/classify.frag classify_frag_${samples} -DSAMPLES=${samples})
  terrella_shader(terrella_render render/shaders/composite.frag composite_frag_${samples} -DSAMPLES=${samples})
endforeach()

terrella_module(client
  SOURCES cameras.cpp client.cpp game.cpp gui.cpp hud.cpp models.cpp settings.cpp settings_menu.cpp snapshot.cpp
          start_menu.cpp user_folders.cpp window.cpp
  USES terrella::engine terrella::render PkgConfig::imgui PkgConfig::sdl2)
