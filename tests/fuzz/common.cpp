#include "formats/common/csv.h"
#include "formats/common/json.h"
#include "formats/source/project.h"
#include "tests/fuzz/fuzz.h"

namespace ovenbird::fuzz {

OVENBIRD_FUZZ(json, text, 4000, "samples/quests/door.quest.json", "samples/ovenbird.json") {
    round_trip(
        input, [](std::string_view text, Diagnostics& out) { return json::parse(text, "a.json", out); },
        json::write);
}

OVENBIRD_FUZZ(project, text, 4000, "samples/ovenbird.json") {
    round_trip(
        input,
        [](std::string_view text, Diagnostics& out) {
            return source::read_project(text, "ovenbird.json", out);
        },
        source::write_project);
}

OVENBIRD_FUZZ(csv, text, 10000, "tests/fuzz/seeds/motion.csv", "tests/fuzz/seeds/text.csv") {
    const std::array<std::string_view, 1> required{input.random.below(2) == 0 ? "x" : "key"};
    const std::optional<csv::Table> table = csv::read(input.text(), required, "a.csv", input.diagnostics);
    if (!explained(table.has_value(), input)) return;
    for (const csv::Row& row : table->rows)
        require(row.cells.size() == table->header.cells.size(), "each row is as long as the header");
}

}  // namespace ovenbird::fuzz
