ovenbird_program(bench-quest SOURCES quest_bench.cpp quest_spin.cpp PRIVATE ovenbird_test_nets)
ovenbird_program(bench-nav-edit SOURCES nav_edit.cpp PRIVATE ovenbird_nav_level TBB::tbb)
add_subdirectory(nav)
ovenbird_program(bench-quest-runtime SOURCES quest_runtime_bench.cpp PRIVATE ovenbird_quest)
