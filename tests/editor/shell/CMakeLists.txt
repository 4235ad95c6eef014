ovenbird_editor_test(editor-shell SOURCES editing_test.cpp list_kind.cpp saving_test.cpp)
