ovenbird_library(ovenbird_pipeline
    SOURCES
        asset.cpp asset_diff.cpp bake.cpp bake_cache.cpp depfile.cpp diagnostic_json.cpp digest.cpp id_header.cpp
        inputs.cpp kinds.cpp letter_case.cpp manifest.cpp project_build.cpp project_check.cpp readable.cpp record.cpp
        report.cpp store.cpp targets.cpp waivers.cpp watch.cpp
    PUBLIC ovenbird_baker
    PRIVATE TBB::tbb ovenbird_nav_level ovenbird_quest ovenbird_race ovenbird_rules ovenbird_sound)
target_link_libraries(ovenbird_pipeline PRIVATE PkgConfig::xxhash pugixml::pugixml)
# Many small files with the same headers compile several times sooner as one. The linter wants them apart.
if(NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
    set_target_properties(ovenbird_pipeline PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    set_source_files_properties(kinds.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()
target_link_libraries(ovenbird_pipeline PRIVATE ovenbird_behaviour_compiler)
target_link_libraries(ovenbird_pipeline PRIVATE ovenbird_shots)
