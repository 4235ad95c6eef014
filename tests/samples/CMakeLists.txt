ovenbird_test(sample-game SOURCES game_test.cpp PRIVATE sample_game_logic)
add_dependencies(test-sample-game ovenbird)
if(TARGET sample-game)
    add_dependencies(test-sample-game sample-game)
    set_source_files_properties(game_test.cpp PROPERTIES COMPILE_DEFINITIONS
        "OVENBIRD_GAME=\"$<TARGET_FILE:sample-game>\"")
endif()
