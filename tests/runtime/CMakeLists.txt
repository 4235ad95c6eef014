add_subdirectory(nav)
add_subdirectory(quest)
add_subdirectory(sound)
add_subdirectory(rules)
add_subdirectory(race)
add_subdirectory(c)

ovenbird_test(reload SOURCES reload_test.cpp PRIVATE ovenbird_campaign_support ovenbird_nav_test_support ovenbird_rules)
add_subdirectory(behaviour)
