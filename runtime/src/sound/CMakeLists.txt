ovenbird_runtime_part(sound
    SOURCES asset.cpp clip_reader.cpp draw.cpp head_table.cpp kernels.cpp mixer.cpp path.cpp voice.cpp
    PUBLIC ovenbird::core)
