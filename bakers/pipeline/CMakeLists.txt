ovenbird_library(ovenbird_pipeline
    SOURCES asset.cpp bake.cpp depfile.cpp kinds.cpp project_build.cpp
    PUBLIC ovenbird_baker
    PRIVATE TBB::tbb ovenbird_nav_level ovenbird_quest ovenbird_rules ovenbird_sound)
