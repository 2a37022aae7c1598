find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)
include(GoogleTest)

# terrella_tests(FOLDER USES target... [LABEL label]) builds tests/FOLDER as one program.
function(terrella_tests name)
  cmake_parse_arguments(ARG "" "LABEL" "USES" ${ARGN})
  terrella_sources(sources ${name})
  add_executable(${name}_tests ${sources})
  terrella_configure(${name}_tests)
  # The time goes in the library, and optimising the tests further would only slow the build.
  target_compile_options(${name}_tests PRIVATE $<$<CONFIG:Release>:-O1>)
  set_target_properties(${name}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_include_directories(${name}_tests PRIVATE .)
  target_compile_definitions(${name}_tests PRIVATE TERRELLA_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures"
                                                 TERRELLA_SCRIPTS="${PROJECT_SOURCE_DIR}/scripts")
  target_link_libraries(${name}_tests PRIVATE ${ARG_USES} GTest::gtest_main rapidcheck)
  gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
    PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1" LABELS "${name}${ARG_LABEL}")
endfunction()

# The tsan build preset lists those that are labelled with threads.
terrella_tests(base LABEL -threads USES terrella::base)
terrella_tests(grid USES terrella::grid)
terrella_tests(kinds USES terrella::kinds)
terrella_tests(mesh LABEL -threads USES terrella::kinds)
terrella_tests(store USES terrella::store)
terrella_tests(world LABEL -threads USES terrella::exchange)
terrella_tests(exchange USES terrella::exchange)
terrella_tests(sim USES terrella::sim)
terrella_tests(physics USES terrella::game)
terrella_tests(net USES terrella::net)
terrella_tests(game LABEL -threads USES terrella::session)
terrella_tests(session LABEL -threads USES terrella::engine)
terrella_tests(outpost LABEL -program USES outpost-rules)

# These run the real programs, as a user would.
function(terrella_program_tests name)
  add_test(NAME programs.${name} COMMAND Python3::Interpreter -B -m unittest -v ${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/programs)
  set_tests_properties(programs.${name} PROPERTIES ENVIRONMENT "TERRELLA=$<TARGET_FILE:terrella>" LABELS program ${ARGN})
endfunction()

terrella_program_tests(test_commands)
terrella_program_tests(test_worlds)
terrella_program_tests(test_nature)
terrella_program_tests(test_heightmaps)
terrella_program_tests(test_geotiff)
terrella_program_tests(test_geography)
terrella_program_tests(test_models)
terrella_program_tests(test_gltf)
terrella_program_tests(test_exports)
terrella_program_tests(test_setup)
terrella_program_tests(test_layout)
terrella_program_tests(test_kills)
terrella_program_tests(test_server)
terrella_program_tests(test_postgres)
terrella_program_tests(test_fleet)

if(TERRELLA_GRAPHICS)
  terrella_tests(ui USES terrella::client)
  terrella_program_tests(test_pictures)
  terrella_program_tests(test_window RUN_SERIAL ON)
  terrella_program_tests(test_house RUN_SERIAL ON)
  # The window's tests load it into the program.
  add_library(faulty_driver MODULE support/faulty_driver.cpp)
  terrella_configure(faulty_driver)
  target_link_libraries(faulty_driver PRIVATE Vulkan::Headers ${CMAKE_DL_LIBS})
  set_property(TEST programs.test_pictures programs.test_window programs.test_house APPEND PROPERTY
               ENVIRONMENT "TERRELLA_FAULTY_DRIVER=$<TARGET_FILE:faulty_driver>")
endif()
