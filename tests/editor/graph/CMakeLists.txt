ovenbird_editor_test(editor-graph SOURCES canvas_test.cpp geometry_test.cpp PRIVATE ovenbird_editor_graph)
