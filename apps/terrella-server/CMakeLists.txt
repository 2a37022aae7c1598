add_executable(terrella-server main.cpp)
terrella_configure(terrella-server)
target_link_libraries(terrella-server PRIVATE terrella::engine)
