#include "runtime/src/quest/save.h"

#include <algorithm>

namespace ovenbird::quest {
namespace {

using format::kNone;

constexpr baked::Tag kMagic = baked::tag("OBQS");
constexpr std::uint32_t kSaveVersion = 1;
constexpr std::size_t kHeaderBytes = 20;
constexpr std::size_t kEntryBytes = 12;  ///< Without the id.

class Writer {
public:
    explicit Writer(std::byte* out) : out_(out) {}

    void text(std::string_view bytes) {
        std::memcpy(out_, bytes.data(), bytes.size());
        out_ += bytes.size();
        hash_ = format::hash(bytes, hash_);
    }
    void number(std::size_t value) {
        const auto bytes = std::bit_cast<std::array<char, 4>>(static_cast<std::uint32_t>(value));
        text({bytes.data(), bytes.size()});
    }
    void check() { number(hash_); }
    void entry(std::string_view id, std::uint32_t tokens) {
        number(id.size());
        text(id);
        number(tokens);
        check();
    }

private:
    std::byte* out_;
    std::uint32_t hash_ = format::hash("");
};

/// Keeps its first error, and reads nothing after it.
class Reader {
public:
    explicit Reader(std::span<const std::byte> save)
        : rest_(reinterpret_cast<const char*>(save.data()), save.size()) {}

    SaveError error() const { return error_; }
    bool ok() const { return error_ == SaveError::none; }
    void fail(SaveError error) {
        if (ok()) error_ = error;
    }

    std::string_view text(std::size_t size) {
        if (size > rest_.size()) fail(SaveError::truncated);
        if (!ok()) return {};
        const std::string_view bytes(rest_.data(), size);
        rest_.remove_prefix(size);
        hash_ = format::hash(bytes, hash_);
        return bytes;
    }
    std::uint32_t number() {
        std::uint32_t value = 0;
        const std::string_view bytes = text(sizeof value);
        if (ok()) std::memcpy(&value, bytes.data(), sizeof value);
        return value;
    }
    void check() {
        const std::uint32_t expected = hash_;
        if (number() != expected) fail(SaveError::damaged);
    }
    /// Leaves `id` at the last one that could be read.
    std::uint32_t entry(std::string_view& id) {
        const std::string_view read = text(number());
        if (ok()) id = read;
        const std::uint32_t tokens = number();
        check();
        if (tokens > kMaxTokens) fail(SaveError::damaged);
        return tokens;
    }

private:
    std::string_view rest_;
    std::uint32_t hash_ = format::hash("");
    SaveError error_ = SaveError::none;
};

/// A place's number as migrations count them, or kNone.
std::uint32_t find_slot(const Tables& tables, std::string_view id) {
    const std::uint32_t place = tables.find(format::kPlaceIds, id);
    if (place != kNone) return place;
    const std::uint32_t retired = tables.find(format::kRetiredIds, id);
    return retired == kNone ? kNone : static_cast<std::uint32_t>(tables.places.size()) + retired;
}

bool migrate(const Tables& tables, const format::Migration& migration, std::span<std::uint32_t> slots) {
    for (const format::Bound& test : part(tables.tests, migration.tests)) {
        if (slots[test.place] < test.at_least || slots[test.place] > test.at_most) return false;
    }
    for (const format::Assignment& assignment : part(tables.assignments, migration.assignments)) {
        const std::int64_t from = assignment.from == kNone ? 0 : slots[assignment.from];
        slots[assignment.place] =
            static_cast<std::uint32_t>(std::clamp<std::int64_t>(from + assignment.amount, 0, kMaxTokens));
    }
    return true;
}

}  // namespace

std::size_t save_size(const Tables& tables) {
    std::size_t size = kHeaderBytes;
    for (const format::Place& place : tables.places) size += kEntryBytes + place.id.size;
    for (const format::Migration& migration : tables.migrations) size += kEntryBytes + migration.id.size;
    return size;
}

void write_save(const Machine& machine, std::byte* out) {
    const Tables& tables = machine.tables();
    Writer writer(out);
    writer.number(kMagic);
    writer.number(kSaveVersion);
    writer.number(tables.places.size());
    writer.number(tables.migrations.size());
    writer.check();
    for (std::uint32_t place = 0; place < tables.places.size(); ++place) {
        writer.entry(tables[tables.places[place].id], machine.tokens(place));
    }
    for (const format::Migration& migration : tables.migrations) writer.entry(tables[migration.id], 0);
}

LoadReport read_save(Machine& machine, std::span<const std::byte> save) {
    const Tables& tables = machine.tables();
    Reader reader(save);
    if (reader.number() != kMagic) reader.fail(SaveError::not_a_save);
    const std::uint32_t version = reader.number();
    const std::uint32_t place_count = reader.number();
    const std::uint32_t migration_count = reader.number();
    reader.check();
    if (version != kSaveVersion)
        reader.fail(version > kSaveVersion ? SaveError::newer_version : SaveError::damaged);

    std::ranges::fill(machine.scratch(), 0);
    const std::span<std::uint32_t> slots =
        machine.scratch().first(tables.places.size() + tables.retired.size());
    const std::span<std::uint32_t> had_migration = machine.scratch().subspan(slots.size());
    std::ranges::transform(tables.places, slots.begin(), &format::Place::initial);

    LoadReport report;
    std::string_view id;
    bool shares_an_id = place_count == 0;
    for (std::uint32_t entry = 0; entry < place_count && reader.ok(); ++entry) {
        const std::uint32_t tokens = reader.entry(id);
        const std::uint32_t slot = find_slot(tables, id);
        if (slot != kNone) slots[slot] = tokens;
        if (slot == kNone && tokens > 0) ++report.dropped;
        shares_an_id = shares_an_id || slot != kNone;
    }
    for (std::uint32_t entry = 0; entry < migration_count && reader.ok(); ++entry) {
        reader.entry(id);
        const std::uint32_t migration = tables.find(format::kMigrationIds, id);
        if (migration != kNone) had_migration[migration] = 1;
    }
    if (!shares_an_id) reader.fail(SaveError::other_campaign);
    if (!reader.ok()) return {.error = reader.error(), .id = id};

    for (std::size_t index = 0; index < tables.migrations.size(); ++index) {
        if (had_migration[index] == 0 && migrate(tables, tables.migrations[index], slots))
            ++report.migrations;
    }
    for (std::uint32_t place = 0; place < tables.places.size(); ++place)
        machine.set_tokens(place, slots[place]);
    return report;
}

}  // namespace ovenbird::quest
