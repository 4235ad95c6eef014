ovenbird_program(bench-quest SOURCES quest_bench.cpp quest_spin.cpp PRIVATE ovenbird_test_nets)
