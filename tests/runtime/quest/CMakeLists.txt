ovenbird_test(quest-runtime SOURCES save_test.cpp state_test.cpp PRIVATE ovenbird_campaign_support)
