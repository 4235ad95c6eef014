ovenbird_library(ovenbird_baker SOURCES graph_layout.cpp progress.cpp PUBLIC ovenbird_source)
target_sources(ovenbird_baker PRIVATE child_process.cpp conditions.cpp simulator.cpp)
target_sources(ovenbird_baker PRIVATE settings.cpp)
