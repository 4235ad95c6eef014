ovenbird_library(ovenbird_crowd_test_support
    SOURCES stages.cpp
    PUBLIC ovenbird_nav_crowd ovenbird_nav_surface ovenbird_nav_test_support)
ovenbird_compile_quickly(ovenbird_crowd_test_support)

ovenbird_test(crowd
    SOURCES jam_test.cpp orders_test.cpp vehicle_test.cpp walk_test.cpp
    PRIVATE ovenbird_crowd_test_support)
