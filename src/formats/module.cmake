find_package(JPEG REQUIRED)
find_package(TIFF 4.5 REQUIRED)
find_package(meshoptimizer REQUIRED)

terrella_module(formats USES terrella::terrain JPEG::JPEG meshoptimizer::meshoptimizer PNG::PNG TIFF::TIFF
                tomlplusplus::tomlplusplus)
# A planet carries its heightmap compressed.
target_link_libraries(terrella_terrain PUBLIC PkgConfig::zstd)
