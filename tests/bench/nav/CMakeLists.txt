ovenbird_program(bench-nav
    SOURCES levels.cpp main.cpp peer.cpp queries.cpp
    PRIVATE ovenbird_nav_import ovenbird_nav_surface ovenbird_nav_test_support ovenbird_peer_recast TBB::tbb)
