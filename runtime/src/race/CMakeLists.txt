ovenbird_runtime_part(race
    SOURCES asset.cpp car.cpp control.cpp draw.cpp driver.cpp line.cpp racecraft.cpp tracker.cpp traffic.cpp
    PUBLIC ovenbird::core)
