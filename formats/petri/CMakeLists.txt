ovenbird_library(ovenbird_petri SOURCES net.cpp)
