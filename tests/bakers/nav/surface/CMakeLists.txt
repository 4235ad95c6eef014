ovenbird_test(nav-surface
    SOURCES outline_test.cpp scenes.cpp surface_test.cpp
    PRIVATE ovenbird_nav_import ovenbird_nav_surface)
