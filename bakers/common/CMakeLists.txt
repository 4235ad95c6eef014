ovenbird_library(ovenbird_baker SOURCES progress.cpp PUBLIC ovenbird_source)
