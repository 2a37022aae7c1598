# `cmake --install`, the CMake package and the .deb.

include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/terrella)

# Each part is exported by itself, so that a program needs only the libraries behind the parts that it uses.
get_property(modules GLOBAL PROPERTY terrella_modules)
foreach(module ${modules})
  set(part engine)
  if(module MATCHES "^(base|grid)$")
    set(part grid)
  elseif(module MATCHES "^(render|audio|client)$")
    set(part client)
  endif()
  install(TARGETS terrella_${module} EXPORT terrella-${part})
  list(APPEND parts ${part})
endforeach()
list(REMOVE_DUPLICATES parts)
foreach(part ${parts})
  install(EXPORT terrella-${part} NAMESPACE terrella:: DESTINATION ${package_folder})
endforeach()

configure_file(cmake/terrella-config.cmake.in terrella-config.cmake @ONLY)
write_basic_package_version_file(terrella-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/terrella-config.cmake ${PROJECT_BINARY_DIR}/terrella-config-version.cmake
              cmake/libraries.cmake
        DESTINATION ${package_folder})
install(DIRECTORY include/terrella TYPE INCLUDE)
install(FILES LICENSE README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

# A registry is passed between a game and the library, so both must be built with the same EnTT.
get_target_property(entt_includes EnTT::EnTT INTERFACE_INCLUDE_DIRECTORIES)
list(GET entt_includes 0 entt_include)
string(REGEX REPLACE "^\\$<BUILD_INTERFACE:(.*)>$" "\\1" entt_include "${entt_include}")
install(DIRECTORY ${entt_include}/entt DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/terrella-entt)
install(FILES ${entt_include}/../LICENSE DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/terrella-entt OPTIONAL)

if(TERRELLA_PROGRAMS)
  install(TARGETS terrella terrella-server)
  if(TERRELLA_GRAPHICS)
    install(TARGETS terrella-outpost)
  endif()
  install(FILES packaging/terrella-server.service packaging/terrella-server.socket DESTINATION lib/systemd/system)
  install(FILES packaging/server.toml TYPE DOC)
endif()

# The libraries are static, so whoever links them needs what they use.
set(development_packages
  libabsl-dev libbullet-dev libenet-dev libfmt-dev libgeotiff-dev libglm-dev libhwy-dev libicu-dev libjpeg-dev libmeshoptimizer-dev
  libpng-dev libpugixml-dev libsqlite3-dev libssl-dev libstb-dev libtiff-dev libtinygltf-dev libtomlplusplus-dev
  libxxhash-dev libzstd-dev libcivetweb-dev libpq-dev prometheus-cpp-dev pkg-config)
if(TERRELLA_GRAPHICS)
  list(APPEND development_packages
    libimgui-dev libopenal-dev libpango1.0-dev libsdl2-dev libsndfile1-dev libvulkan-dev)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "fonts-dejavu-core, fonts-droid-fallback, mesa-vulkan-drivers | vulkan-icd")
endif()
list(JOIN development_packages ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Terrella authors")
set(CPACK_PACKAGE_DESCRIPTION "A C++ library, a game client and a headless server for hex and smooth voxel planets.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION games)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_STRIP_FILES ON)
include(CPack)
