ovenbird_library(ovenbird_nav_import
    SOURCES affine.cpp assimp_import.cpp model.cpp screen_obj.cpp screen_ply.cpp screening.cpp verdict.cpp
    PUBLIC ovenbird_source
    PRIVATE assimp::assimp)
