# A game in C alone that uses an installed Ovenbird.
cmake_minimum_required(VERSION 3.20)
project(game C)

find_package(ovenbird 0.1 REQUIRED)
ovenbird_bake(assets SOURCES door.quest.json levels/v1.level.json DESTINATION baked OPTIONS --threads 1)
foreach(form runtime static shared)
    add_executable(tour-${form} tour.c)
    target_link_libraries(tour-${form} PRIVATE ovenbird::${form})
endforeach()
