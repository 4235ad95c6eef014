ovenbird_runtime_part(quest SOURCES asset.cpp machine.cpp records.cpp reload.cpp save.cpp state.cpp tables.cpp PUBLIC ovenbird::core)
