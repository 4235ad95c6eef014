find_library(DETOUR_CROWD_LIBRARY DetourCrowd REQUIRED)
ovenbird_program(bench-crowd
    SOURCES main.cpp walkers.cpp ../nav/levels.cpp ../nav/peer.cpp
    PRIVATE ovenbird_crowd_test_support ovenbird_nav_import ovenbird_peer_recast ${DETOUR_CROWD_LIBRARY} TBB::tbb)
