ovenbird_library(ovenbird_source SOURCES document.cpp level.cpp level_read.cpp level_write.cpp project.cpp PUBLIC ovenbird_common)
target_sources(ovenbird_source PRIVATE quest_read.cpp quest_write.cpp)
target_sources(ovenbird_source PRIVATE sound.cpp)
target_sources(ovenbird_source PRIVATE arena.cpp condition.cpp rules.cpp)
