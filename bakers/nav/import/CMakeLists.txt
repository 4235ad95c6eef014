ovenbird_library(ovenbird_nav_import
    SOURCES affine.cpp assimp_import.cpp model.cpp screening.cpp
    PUBLIC ovenbird_source
    PRIVATE assimp::assimp)
