ovenbird_editor_test(editor-behaviour
    SOURCES authoring_test.cpp debugging_test.cpp
    PRIVATE ovenbird_editor_behaviour
    OPENGL_ONLY_FOR "*.Draws*")
