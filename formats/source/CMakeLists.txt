ovenbird_library(ovenbird_source SOURCES document.cpp project.cpp PUBLIC ovenbird_common)
