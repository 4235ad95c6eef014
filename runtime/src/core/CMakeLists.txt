ovenbird_runtime_part(core SOURCES allocator.cpp asset_view.cpp condition.cpp debug_draw.cpp status.cpp)
