find_package(Threads REQUIRED)
ovenbird_test(sound-runtime
    SOURCES asset_test.cpp mixer_test.cpp smoothness_test.cpp
    PRIVATE ovenbird_test_acoustics Threads::Threads)
