ovenbird_library(ovenbird_test_tracks SOURCES tracks.cpp PUBLIC ovenbird_race_driver)
ovenbird_test(race-runtime SOURCES car_test.cpp driver_test.cpp progress_test.cpp PRIVATE ovenbird_test_tracks)
