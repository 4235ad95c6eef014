ovenbird_library(ovenbird_nav_asset
    SOURCES assemble.cpp attach.cpp compare.cpp draft_mesh.cpp inspect.cpp fast_marching.cpp flow_field.cpp flow_grid.cpp
        landmarks.cpp path_probe.cpp tile_block.cpp tile_files.cpp
    PUBLIC ovenbird_baker ovenbird::nav
    PRIVATE ovenbird_nav_exchange TBB::tbb)
