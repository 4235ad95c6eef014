ovenbird_library(ovenbird_baker SOURCES graph_layout.cpp progress.cpp PUBLIC ovenbird_source)
