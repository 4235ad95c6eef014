# Libraries of the tools. The runtime needs none.
find_package(assimp REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
find_package(TBB REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
find_package(Eigen3 REQUIRED NO_MODULE)
pkg_check_modules(mysofa REQUIRED IMPORTED_TARGET libmysofa)
pkg_check_modules(sndfile REQUIRED IMPORTED_TARGET sndfile)
find_file(OVENBIRD_KEMAR_FILE MIT_KEMAR_normal_pinna.sofa PATH_SUFFIXES share/libmysofa REQUIRED
    DOC "The head response that sounds use when they name none")
