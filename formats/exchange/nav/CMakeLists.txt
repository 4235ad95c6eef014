ovenbird_library(ovenbird_nav_exchange
    SOURCES detour.cpp detour_polygons.cpp obj.cpp svg.cpp welded_mesh.cpp
    PUBLIC ovenbird_common ovenbird::nav
    PRIVATE pugixml::pugixml)
