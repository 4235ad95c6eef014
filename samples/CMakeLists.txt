ovenbird_program(sample-nav-path SOURCES nav_path/main.cpp PRIVATE ovenbird::nav)
if(OVENBIRD_TOOLS)
    find_package(nlohmann_json REQUIRED)
    ovenbird_program(sample-duel SOURCES duel/duel.cpp PRIVATE nlohmann_json::nlohmann_json)
    ovenbird_compile_quickly(sample-duel)
    ovenbird_program(sample-van SOURCES van/van.cpp PRIVATE nlohmann_json::nlohmann_json)
endif()

# One C99 program, linked both ways.
foreach(form static shared)
    ovenbird_program(sample-c-${form} SOURCES c/tour.c PRIVATE ovenbird::${form})
    set_target_properties(sample-c-${form} PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF LINKER_LANGUAGE C)
endforeach()
set_target_properties(sample-c-shared PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
