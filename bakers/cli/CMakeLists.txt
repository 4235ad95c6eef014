ovenbird_program(ovenbird
    SOURCES
        bake_command.cpp
        behaviour_import_command.cpp
        behaviour_run_command.cpp
        build_command.cpp
        check_command.cpp
        commands.cpp
        diff_command.cpp
        export_command.cpp
        info_command.cpp
        main.cpp
        quest_text_command.cpp
        nav_crowd_command.cpp
        nav_path_command.cpp
        quest_check_command.cpp
        race_drive_command.cpp
        rules_simulate_command.cpp
        rules_weights_command.cpp
        session.cpp
        shots_commands.cpp
        sound_import_command.cpp
        sound_render_command.cpp
    PRIVATE ovenbird_pipeline ovenbird_quest_check ovenbird_nav_crowd ovenbird_rules ovenbird_sound
        ovenbird_race_driver ovenbird_shots CLI11::CLI11 TBB::tbb)
set_source_files_properties(main.cpp PROPERTIES COMPILE_DEFINITIONS OVENBIRD_VERSION="${PROJECT_VERSION}")
# Not -O0: the linker keeps these files' copies of the library's templates, and the bakers would run those.
if(NOT MSVC)
    target_compile_options(ovenbird PRIVATE $<$<CONFIG:Release>:-O1>)
endif()
target_link_libraries(ovenbird PRIVATE ovenbird_behaviour)
