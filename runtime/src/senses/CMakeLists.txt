ovenbird_runtime_part(senses SOURCES memory.cpp occupancy.cpp search_grid.cpp senses.cpp PUBLIC ovenbird::nav)
