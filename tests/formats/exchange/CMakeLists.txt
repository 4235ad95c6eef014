ovenbird_test(pnml SOURCES pnml_test.cpp PRIVATE ovenbird_pnml)
