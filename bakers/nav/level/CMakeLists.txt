ovenbird_library(ovenbird_nav_level
    SOURCES
        doorways.cpp
        explain.cpp
        first_guess.cpp
        kind.cpp
        level_baker.cpp
        likely_cause.cpp
        mesh_library.cpp
        plan_view.cpp
        proposals.cpp
        reach.cpp
        resolve.cpp
        settings.cpp
        shared_profiles.cpp
        triangle_index.cpp
        validation.cpp
        visibility.cpp
    PUBLIC ovenbird_baker ovenbird_nav_asset ovenbird_nav_import ovenbird_nav_surface
    PRIVATE TBB::tbb)
