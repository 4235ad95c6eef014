add_subdirectory(verify)

ovenbird_library(ovenbird_quest
    SOURCES
        asset_read.cpp asset_write.cpp compile.cpp compile_conditions.cpp compile_elements.cpp
        compile_migrations.cpp compile_transitions.cpp elements.cpp kind.cpp level_map.cpp level_routes.cpp logic.cpp
        one_way.cpp picture.cpp quest_order.cpp review.cpp sources.cpp stages.cpp svg.cpp translation.cpp
    PUBLIC ovenbird_verify ovenbird_pnml ovenbird::quest
    PRIVATE ovenbird_nav_level ovenbird::nav pugixml::pugixml)
add_subdirectory(check)
