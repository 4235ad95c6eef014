ovenbird_library(ovenbird_pnml
    SOURCES pnml_labels.cpp pnml_pages.cpp pnml_read.cpp pnml_write.cpp
    PUBLIC ovenbird_common ovenbird_petri
    PRIVATE pugixml::pugixml)
