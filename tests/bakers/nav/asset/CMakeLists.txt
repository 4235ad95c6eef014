ovenbird_test(nav-asset
    SOURCES assemble_test.cpp baked_level_test.cpp export_test.cpp path_command_test.cpp
    PRIVATE ovenbird_nav_exchange ovenbird_nav_import ovenbird_nav_surface ovenbird_nav_test_support
        ovenbird_peer_recast pugixml::pugixml TBB::tbb)
add_dependencies(test-nav-asset ovenbird sample-nav-path)
set_source_files_properties(path_command_test.cpp PROPERTIES COMPILE_DEFINITIONS
    "SAMPLE_PROGRAM=\"$<TARGET_FILE:sample-nav-path>\"")
