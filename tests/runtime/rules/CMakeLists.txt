ovenbird_test(rules-runtime SOURCES learning_test.cpp script_test.cpp PRIVATE ovenbird_rules)
