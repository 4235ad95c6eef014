ovenbird_editor_test(editor-quest
    SOURCES authoring_test.cpp campaign_test.cpp quest_editor_test.cpp random_edits_test.cpp
    PRIVATE ovenbird_editor_quest)
add_dependencies(test-editor-quest ovenbird)
