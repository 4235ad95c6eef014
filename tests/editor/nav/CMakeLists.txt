ovenbird_editor_test(editor-nav
    SOURCES authoring_test.cpp level_document_test.cpp level_test.cpp moving_test.cpp program_test.cpp
    PRIVATE ovenbird_editor_kinds
    OPENGL_ONLY_FOR "*WholeJob*:Picture.*:*Screenshot*")
add_dependencies(test-editor-nav ovenbird ovenbird-editor)
