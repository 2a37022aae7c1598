# How every target of the project is compiled.

set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

find_program(TERRELLA_CCACHE ccache)
if(TERRELLA_CCACHE AND PROJECT_IS_TOP_LEVEL AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${TERRELLA_CCACHE})
endif()

function(terrella_configure target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${TERRELLA_UNITY} UNITY_BUILD_BATCH_SIZE 0)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  # Generation is bit-exact only while the compiler fuses no multiply with an add. The other two flags change no
  # result: they let loops with square roots and comparisons be vectorised.
  target_compile_options(${target} PRIVATE
    -ffp-contract=off -fno-math-errno -fno-trapping-math
    -Wall -Wextra -Wpedantic -Wshadow -Wnon-virtual-dtor -Wno-missing-field-initializers
    $<$<BOOL:${TERRELLA_WERROR}>:-Werror>)
  # Unoptimised, terrain is too slow to play on, so that must be asked for by name.
  target_compile_options(${target} PRIVATE $<$<CONFIG:>:-O2>)
  if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    # The kernels keep vectors in structs, which vectors of unknown length do not allow.
    target_compile_definitions(${target} PRIVATE "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
  endif()
  if(TERRELLA_SANITIZE)
    target_compile_options(${target} PRIVATE -fsanitize=${TERRELLA_SANITIZE} -fno-sanitize-recover=all)
    target_link_options(${target} PUBLIC -fsanitize=${TERRELLA_SANITIZE})
  endif()
endfunction()

# terrella_sources(VARIABLE FOLDER) lists the sources in and below a folder.
function(terrella_sources variable folder)
  file(GLOB_RECURSE found CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/*.cpp)
  set(${variable} ${found} PARENT_SCOPE)
endfunction()

# terrella_module(NAME [FOLDER folder] [WITHOUT subfolder] USES target...) builds src/NAME as terrella::NAME.
function(terrella_module name)
  cmake_parse_arguments(ARG "" "FOLDER;WITHOUT" "USES" ${ARGN})
  if(NOT ARG_FOLDER)
    set(ARG_FOLDER ${name})
  endif()
  terrella_sources(sources ${ARG_FOLDER})
  if(ARG_WITHOUT)
    list(FILTER sources EXCLUDE REGEX "/${ARG_FOLDER}/${ARG_WITHOUT}/")
  endif()
  add_library(terrella_${name} STATIC ${sources})
  add_library(terrella::${name} ALIAS terrella_${name})
  terrella_configure(terrella_${name})
  set_property(GLOBAL APPEND PROPERTY terrella_modules ${name})
  # So that an engine's plug-in, which is a shared library, can link it.
  set_target_properties(terrella_${name} PROPERTIES EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON)
  target_compile_options(terrella_${name} PRIVATE -fno-semantic-interposition)
  target_include_directories(terrella_${name} PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(terrella_${name} PUBLIC ${ARG_USES})
endfunction()

# terrella_shader(TARGET SOURCE OUTPUT [glslc flags]) compiles GLSL to a list of words that C++ can include.
function(terrella_shader target source output)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/spirv)
  add_custom_command(
    OUTPUT ${folder}/${output}.inc
    COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}
    COMMAND ${TERRELLA_GLSLC} -O -Werror --target-env=vulkan1.1 -mfmt=c ${ARGN} -MD -MF ${folder}/${output}.d
            -o ${folder}/${output}.inc ${CMAKE_CURRENT_SOURCE_DIR}/${source}
    DEPENDS ${source}
    DEPFILE ${folder}/${output}.d
    VERBATIM)
  target_sources(${target} PRIVATE ${folder}/${output}.inc)
  target_include_directories(${target} PRIVATE ${folder})
endfunction()
