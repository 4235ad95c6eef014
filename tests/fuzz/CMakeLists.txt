ovenbird_fuzz_driver(ovenbird_fuzz_harness harness.cpp mutate.cpp)
ovenbird_sanitized_copy(ovenbird_fuzz_shared
    FILES formats/common/csv.cpp formats/common/json.cpp formats/common/json_fields.cpp formats/common/text.cpp
        formats/source/condition.cpp formats/source/document.cpp
    LINKS ovenbird_source)

ovenbird_fuzzer(common SOURCES common.cpp
    PARSERS formats/common/json_parse.cpp formats/source/project.cpp
    PRIVATE nlohmann_json::nlohmann_json)

ovenbird_fuzzer(nav SOURCES nav.cpp RUNTIME nav
    PARSERS formats/source/level_read.cpp bakers/nav/import/screen_obj.cpp bakers/nav/import/screen_ply.cpp
        bakers/nav/import/screening.cpp bakers/nav/import/verdict.cpp
    PRIVATE ovenbird_nav_import)

ovenbird_fuzzer(nav_world SOURCES nav_world.cpp RUNTIME nav)

ovenbird_fuzzer(quest SOURCES quest.cpp RUNTIME quest
    PARSERS formats/source/quest_read.cpp formats/exchange/pnml_labels.cpp formats/exchange/pnml_pages.cpp
        formats/exchange/pnml_read.cpp bakers/quest/asset_read.cpp bakers/quest/translation.cpp
    PRIVATE ovenbird_quest pugixml::pugixml)

ovenbird_fuzzer(rules SOURCES rules.cpp RUNTIME rules
    PARSERS formats/source/arena.cpp formats/source/rules.cpp bakers/rules/weight_table.cpp
    PRIVATE ovenbird_rules)

ovenbird_fuzzer(sound SOURCES sound.cpp RUNTIME sound
    PARSERS formats/source/sound.cpp formats/exchange/audio_file.cpp formats/exchange/gltf_file.cpp
        formats/exchange/motion_csv.cpp formats/exchange/motion_gltf.cpp
    PRIVATE ovenbird_sound_exchange Eigen3::Eigen PkgConfig::sndfile)

ovenbird_fuzzer(race SOURCES race.cpp RUNTIME race)

ovenbird_fuzzer(behaviour SOURCES behaviour.cpp RUNTIME behaviour
    PARSERS formats/source/behaviour_json.cpp formats/exchange/behaviortree.cpp formats/exchange/behaviortree_script.cpp
    PRIVATE ovenbird_behaviour_compiler pugixml::pugixml)

ovenbird_fuzzer(track SOURCES track.cpp
    PARSERS formats/source/track.cpp formats/exchange/track_csv.cpp bakers/race/curve.cpp bakers/race/layout.cpp
    PRIVATE ovenbird_source)

ovenbird_fuzzer(shots SOURCES shots.cpp RUNTIME shots
    PARSERS formats/source/shots.cpp bakers/shots/recorded.cpp
    PRIVATE ovenbird_shots)

ovenbird_fuzzer(crowd SOURCES crowd.cpp RUNTIME nav crowd senses)
