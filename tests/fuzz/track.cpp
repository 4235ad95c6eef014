#include "formats/source/track.h"

#include "bakers/race/layout.h"
#include "formats/exchange/track_csv.h"
#include "tests/fuzz/fuzz.h"

namespace ovenbird::fuzz {
namespace {

std::optional<source::TrackFile> read_track(std::string_view text, Diagnostics& diagnostics) {
    return source::read_track_file(text, "a.track.json", diagnostics);
}

void lay_out(const source::TrackFile& file, Input& input) {
    const std::optional<track::Layout> layout = track::lay_out_road(file, {"a.csv", input.diagnostics});
    if (!explained(layout.has_value(), input)) return;
    require(layout->points.size() >= 2 && layout->length() > 0, "a road has a length");
}

}  // namespace

OVENBIRD_FUZZ(track_source, text, 500, "tests/bakers/race/version-1.track.json") {
    round_trip(input, read_track, source::write_track_file);
    Diagnostics ignored;
    if (const std::optional<source::TrackFile> file = read_track(input.text(), ignored))
        lay_out(*file, input);
}

OVENBIRD_FUZZ(track_csv, text, 300, "tests/fuzz/seeds/track.csv", "tests/fuzz/seeds/track-edges.csv") {
    source::TrackFile file;
    if (!explained(read_track_csv(input.text(), "a.csv", file, input.diagnostics), input)) return;
    require(read_track(source::write_track_file(file), input.diagnostics).has_value(),
            "an imported track opens");
    lay_out(file, input);
}

}  // namespace ovenbird::fuzz
