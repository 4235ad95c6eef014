ovenbird_test(nav-import SOURCES import_test.cpp PRIVATE ovenbird_nav_import assimp::assimp)
