ovenbird_test(pipeline SOURCES build_test.cpp cache_test.cpp outputs_test.cpp PRIVATE ovenbird_pipeline)
add_dependencies(test-pipeline ovenbird)
set_source_files_properties(build_test.cpp cache_test.cpp outputs_test.cpp PROPERTIES COMPILE_DEFINITIONS
    "OVENBIRD_PROGRAM=\"$<TARGET_FILE:ovenbird>\"")
