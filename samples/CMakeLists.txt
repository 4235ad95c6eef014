ovenbird_program(sample-nav-path SOURCES nav_path/main.cpp PRIVATE ovenbird::nav)
