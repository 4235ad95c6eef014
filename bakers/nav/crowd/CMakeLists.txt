ovenbird_library(ovenbird_nav_crowd SOURCES rehearsal.cpp PUBLIC ovenbird_nav_asset ovenbird::crowd)
