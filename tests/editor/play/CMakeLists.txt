ovenbird_editor_test(editor-play
    SOURCES play_test.cpp
    PRIVATE ovenbird_editor_level_test
    OPENGL_ONLY_FOR "*.Draws*")
