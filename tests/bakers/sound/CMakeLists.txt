ovenbird_test(sound-baker
    SOURCES command_test.cpp curve_test.cpp head_test.cpp tracks_test.cpp
    PRIVATE ovenbird_test_acoustics PkgConfig::sndfile)
add_dependencies(test-sound-baker ovenbird)
