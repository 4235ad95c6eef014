ovenbird_library(ovenbird_verify
    SOURCES breadth_first.cpp budget.cpp check.cpp marking_table.cpp model.cpp patch.cpp
    PUBLIC ovenbird_baker ovenbird_petri)
