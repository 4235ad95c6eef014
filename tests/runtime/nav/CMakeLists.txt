# Optimised, unlike the tests: the oracle is slow, and the benchmark uses it too.
ovenbird_library(ovenbird_nav_test_support SOURCES oracle.cpp plans.cpp PUBLIC ovenbird_nav_asset)

ovenbird_test(nav-runtime SOURCES mesh_test.cpp path_test.cpp PRIVATE ovenbird_nav_test_support)
