ovenbird_editor_library(ovenbird_editor_rules
    SOURCES
        elements.cpp
        fields.cpp
        learning_panel.cpp
        preview.cpp
        replay_panel.cpp
        rule_table.cpp
        rules_document.cpp
        rules_view.cpp
    PUBLIC ovenbird_editor_conditions ovenbird_editor_plot ovenbird_rules)
