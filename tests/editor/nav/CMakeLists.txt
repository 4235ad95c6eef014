ovenbird_library(ovenbird_editor_level_test
    SOURCES level_test.cpp
    PUBLIC ovenbird_editor_nav ovenbird_editor_test_support)
ovenbird_compile_quickly(ovenbird_editor_level_test)
target_precompile_headers(ovenbird_editor_level_test REUSE_FROM ovenbird_editor_test_support)

ovenbird_editor_test(editor-nav
    SOURCES authoring_test.cpp level_document_test.cpp moving_test.cpp program_test.cpp
    PRIVATE ovenbird_editor_kinds ovenbird_editor_level_test
    OPENGL_ONLY_FOR "*WholeJob*:Picture.*:*Screenshot*")
add_dependencies(test-editor-nav ovenbird ovenbird-editor)
