ovenbird_test(nav-level
    SOURCES first_guess_test.cpp keep_test.cpp level_baker_test.cpp validation_test.cpp
    PRIVATE ovenbird_nav_level)
