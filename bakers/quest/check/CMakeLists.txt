ovenbird_library(ovenbird_quest_check SOURCES check.cpp subject.cpp PUBLIC ovenbird_quest)
