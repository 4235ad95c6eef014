ovenbird_test(level-source SOURCES level_test.cpp PRIVATE ovenbird_source)
