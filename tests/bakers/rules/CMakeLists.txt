ovenbird_test(rules
    SOURCES arena_test.cpp baker_test.cpp protocol_test.cpp
    PRIVATE ovenbird_rules ovenbird_pipeline TBB::tbb)
add_dependencies(test-rules ovenbird sample-duel)
set_source_files_properties(protocol_test.cpp PROPERTIES COMPILE_DEFINITIONS
    "OVENBIRD_DUEL=\"$<TARGET_FILE:sample-duel>\"")
