ovenbird_library(ovenbird_pnml
    SOURCES pnml_labels.cpp pnml_pages.cpp pnml_read.cpp pnml_write.cpp
    PUBLIC ovenbird_common ovenbird_petri
    PRIVATE pugixml::pugixml)

ovenbird_library(ovenbird_sound_exchange
    SOURCES audio_file.cpp gltf_file.cpp motion_csv.cpp motion_gltf.cpp sofa.cpp
    PUBLIC ovenbird_source
    PRIVATE Eigen3::Eigen PkgConfig::mysofa PkgConfig::sndfile)
target_compile_definitions(ovenbird_sound_exchange PRIVATE EIGEN_MPL2_ONLY)
set_source_files_properties(sofa.cpp PROPERTIES COMPILE_DEFINITIONS OVENBIRD_KEMAR_FILE="${OVENBIRD_KEMAR_FILE}")

ovenbird_library(ovenbird_track_csv SOURCES track_csv.cpp PUBLIC ovenbird_source)
ovenbird_library(ovenbird_behaviortree
    SOURCES behaviortree.cpp behaviortree_script.cpp behaviortree_types.cpp
    PUBLIC ovenbird_source
    PRIVATE pugixml::pugixml)
ovenbird_compile_quickly(ovenbird_behaviortree)
