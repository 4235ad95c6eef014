ovenbird_test(shots-runtime SOURCES physics_test.cpp player_test.cpp PRIVATE ovenbird::shots)
