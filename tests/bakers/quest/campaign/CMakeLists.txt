ovenbird_library(ovenbird_campaign_support SOURCES campaigns.cpp PUBLIC ovenbird_quest ovenbird_test_support)
ovenbird_compile_quickly(ovenbird_campaign_support)

ovenbird_test(campaign
    SOURCES compile_test.cpp kind_test.cpp level_test.cpp review_test.cpp translation_test.cpp
    PRIVATE ovenbird_campaign_support pugixml::pugixml)
add_dependencies(test-campaign ovenbird)
