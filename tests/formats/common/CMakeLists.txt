ovenbird_test(common SOURCES asset_writer_test.cpp csv_test.cpp files_test.cpp json_test.cpp PRIVATE ovenbird_source)
