ovenbird_library(ovenbird_race_line
    SOURCES corridor.cpp curve.cpp layout.cpp pace.cpp refine.cpp road.cpp search.cpp
    PUBLIC ovenbird_baker
    PRIVATE TBB::tbb)

ovenbird_library(ovenbird_race
    SOURCES baker.cpp exports.cpp kind.cpp
    PUBLIC ovenbird_race_driver ovenbird_race_line ovenbird_track_csv
    PRIVATE TBB::tbb)
