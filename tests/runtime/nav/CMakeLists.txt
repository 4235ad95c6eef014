# Optimised, unlike the tests: the oracle is slow, and the benchmark uses it too.
ovenbird_library(ovenbird_nav_test_support SOURCES oracle.cpp plans.cpp PUBLIC ovenbird_nav_asset)

ovenbird_test(nav-runtime
    SOURCES fixture_test.cpp flow_test.cpp knowledge_test.cpp live_test.cpp mesh_test.cpp path_test.cpp squad_test.cpp
    PRIVATE ovenbird_nav_test_support)

# Recast and Detour are peers in tests and benchmarks only. Debian ships no CMake package for them.
find_path(RECAST_INCLUDE_DIR Recast.h PATH_SUFFIXES recastnavigation REQUIRED)
find_library(RECAST_LIBRARY Recast REQUIRED)
find_library(DETOUR_LIBRARY Detour REQUIRED)
add_library(ovenbird_peer_recast INTERFACE)
target_include_directories(ovenbird_peer_recast SYSTEM INTERFACE ${RECAST_INCLUDE_DIR})
target_link_libraries(ovenbird_peer_recast INTERFACE ${RECAST_LIBRARY} ${DETOUR_LIBRARY})
