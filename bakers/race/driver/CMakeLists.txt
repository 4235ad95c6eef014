ovenbird_library(ovenbird_race_driver
    SOURCES baked_track.cpp simulation.cpp speeds.cpp trial.cpp tuning.cpp
    PUBLIC ovenbird_baker ovenbird::race
    PRIVATE TBB::tbb)
