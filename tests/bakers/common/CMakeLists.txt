ovenbird_test(graph-layout SOURCES graph_layout_test.cpp PRIVATE ovenbird_baker)
