ovenbird_library(ovenbird_race_line
    SOURCES corridor.cpp curve.cpp layout.cpp pace.cpp refine.cpp road.cpp search.cpp
    PUBLIC ovenbird_baker
    PRIVATE TBB::tbb)
