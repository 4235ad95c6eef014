ovenbird_library(ovenbird_nav_surface
    SOURCES clearance.cpp column.cpp contour.cpp draft.cpp draft_bytes.cpp explain.cpp fill.cpp geometry.cpp ground.cpp
        height_error.cpp ledges.cpp links.cpp obstacles.cpp parallel.cpp passage.cpp patch.cpp polygons.cpp probe.cpp
        refine.cpp regions.cpp seams.cpp simplify.cpp surface_baker.cpp tiling.cpp triangulation.cpp wall_joiner.cpp walls.cpp
    PUBLIC ovenbird_baker
    PRIVATE TBB::tbb)
ovenbird_compile_as_one(ovenbird_nav_surface)
set_source_files_properties(parallel.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
