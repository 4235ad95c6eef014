# Through the C API alone, on the stored assets.
ovenbird_test(c-api SOURCES conventions_test.cpp kinds_test.cpp race_test.cpp PRIVATE ovenbird::c)
