ovenbird_test(senses SOURCES senses_test.cpp PRIVATE ovenbird::senses ovenbird_nav_test_support)
