#include "bakers/quest/translation.h"

#include <fmt/format.h>

#include <algorithm>

#include "formats/common/csv.h"
#include "formats/common/text.h"

namespace ovenbird::quest {
namespace {

using source::QuestText;

constexpr std::array kFields{QuestText::title, QuestText::journal};
/// Every other column is a language.
constexpr std::array<std::string_view, 5> kOwnColumns{"key", "context", "original", "outdated", "notes"};

std::string key_of(const std::string& element, QuestText field) {
    return (element.empty() ? "" : element + ".") +
           std::string(source::kQuestTextNames[static_cast<std::size_t>(field)]);
}

/// As it comes back from a table.
std::string with_plain_line_ends(std::string_view text) {
    std::string plain;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (!text.substr(at).starts_with("\r\n")) plain += text[at] == '\r' ? '\n' : text[at];
    }
    return plain;
}

std::string context_of(const Campaign& campaign, const Campaign::Element& element) {
    if (element.parent == kNoIndex || element.parent == 0) return name_of(element);
    return name_of(element) + " of " + name_of(campaign.elements[element.parent]);
}

class Importer {
public:
    Importer(const Sources& sources, const std::filesystem::path& file, Diagnostics& diagnostics)
        : sources_(sources), file_(file), diagnostics_(diagnostics) {
        texts_[key_of("", QuestText::title)] = {"", QuestText::title, sources[0].content.title, 0};
        for (std::size_t index = 0; index < sources.size(); ++index) {
            const source::QuestFile& content = sources[index].content;
            const auto add = [&](const auto& elements) {
                for (const auto& element : elements) {
                    texts_[key_of(element.id, QuestText::title)] = {element.id, QuestText::title,
                                                                    element.title, index};
                    if constexpr (requires { element.journal; }) {
                        texts_[key_of(element.id, QuestText::journal)] = {element.id, QuestText::journal,
                                                                          element.journal, index};
                    }
                }
            };
            std::apply([&](const auto&... lists) { (add(lists), ...); },
                       std::tie(content.levels, content.quests, content.items, content.steps, content.goals,
                                content.places, content.transitions));
            for (std::size_t at = 0; at < content.translations.size(); ++at) {
                const source::QuestTranslation& known = content.translations[at];
                stored_[{key_of(known.element, known.field), to_lower(known.language)}] = {index, at};
                spellings_.try_emplace(to_lower(known.language), known.language);
            }
        }
    }

    /// The columns that hold translations.
    std::vector<std::size_t> languages_of(const csv::Table& table) {
        std::vector<std::size_t> columns;
        for (std::size_t column = 0; column < table.header.cells.size(); ++column) {
            const std::string name = to_lower(table.header.cells[column]);
            if (std::ranges::count(kOwnColumns, name) > 0 || name == to_lower(sources_[0].content.language))
                continue;
            if (is_language_tag(name)) {
                columns.push_back(column);
            } else if (std::ranges::any_of(table.rows,
                                           [&](const csv::Row& row) { return !row.cells[column].empty(); })) {
                report(Severity::warning, "text.unknown-column", table.header.line, "",
                       fmt::format("column {} (\"{}\") is skipped: a language's column has a name such as "
                                   "\"de\" or \"pt-BR\"",
                                   column + 1, table.header.cells[column]));
            }
        }
        if (columns.empty()) {
            report(Severity::error, "text.no-language", table.header.line, "",
                   R"(no column has the name of a language to translate into, such as "de" or "pt-BR")");
        }
        return columns;
    }

    void take_row(const csv::Table& table, const csv::Row& row, std::span<const std::size_t> languages) {
        std::string key(csv::from_text_cell(row.cells[*table.column("key")]));
        if (!texts_.contains(key)) key = csv::trimmed(key);
        const auto found = texts_.find(key);
        if (found == texts_.end()) {
            report(Severity::warning, "text.unknown-key", row.line, "",
                   fmt::format("the campaign has no text \"{}\", so the row is skipped", key));
            return;
        }
        const Text& text = found->second;
        std::string original = text.original;
        if (const std::optional<std::size_t> column = table.column("original")) {
            const std::string_view sent = csv::from_text_cell(row.cells[*column]);
            if (!sent.empty() && csv::trimmed(sent) != csv::trimmed(with_plain_line_ends(original))) {
                original = sent;
                report(Severity::warning, "quest.stale-translation", row.line, text.element,
                       fmt::format("the text \"{}\" has changed since the table was made", key));
            }
        }
        for (const std::size_t column : languages) {
            const std::string words(csv::from_text_cell(row.cells[column]));
            if (csv::trimmed(words).empty()) continue;
            const std::string& heading = table.header.cells[column];
            const Slot slot{key, to_lower(heading)};
            const auto [earlier, is_first] = taken_.try_emplace(slot, words, row.line);
            if (earlier->second.first != words) {
                report(Severity::error, "text.duplicate-key", row.line, text.element,
                       fmt::format("line {} has another text for \"{}\" in \"{}\"", earlier->second.second,
                                   key, heading));
            }
            const std::string& language = spellings_.try_emplace(slot.second, heading).first->second;
            if (is_first)
                store(slot, text.file, {text.element, text.field, language, words, original},
                      is_outdated(table, row, slot));
        }
    }

    TextImport finish(Sources& sources) {
        sources = std::move(sources_);
        return {changed_count_, {changed_files_.begin(), changed_files_.end()}};
    }

private:
    struct Text {
        std::string element;
        QuestText field;
        std::string original;
        std::size_t file;
    };
    /// A key, and a language in lower case.
    using Slot = std::pair<std::string, std::string>;

    /// Whether the translator left the language's name in the row's "outdated" cell.
    static bool is_outdated(const csv::Table& table, const csv::Row& row, const Slot& slot) {
        const std::optional<std::size_t> column = table.column("outdated");
        return !column ||
               (" " + to_lower(row.cells[*column]) + " ").find(" " + slot.second + " ") != std::string::npos;
    }

    void store(const Slot& slot, std::size_t file, const source::QuestTranslation& translation,
               bool still_outdated) {
        if (const auto stored = stored_.find(slot); stored != stored_.end()) {
            file = stored->second.first;
            source::QuestTranslation& known = sources_[file].content.translations[stored->second.second];
            const bool same_text = with_plain_line_ends(known.text) == translation.text;
            if (same_text &&
                (still_outdated || known.original.empty() || known.original == translation.original))
                return;
            known = translation;
        } else {
            if (has_suffix(sources_[file].path, ".pnml")) file = 0;
            sources_[file].content.translations.push_back(translation);
        }
        changed_files_.insert(file);
        ++changed_count_;
    }

    void report(Severity severity, const char* code, std::uint32_t line, const std::string& element,
                std::string message) {
        diagnostics_.add({severity, code, std::move(message), file_, {line}, element});
    }

    Sources sources_;  ///< A copy, until all went well.
    const std::filesystem::path& file_;
    Diagnostics& diagnostics_;
    std::map<std::string, Text> texts_;
    std::map<Slot, std::pair<std::size_t, std::size_t>> stored_;   ///< The file, and the place in its list.
    std::map<Slot, std::pair<std::string, std::uint32_t>> taken_;  ///< The text, and its line.
    std::map<std::string, std::string> spellings_;
    std::set<std::size_t> changed_files_;
    std::size_t changed_count_ = 0;
};

}  // namespace

bool is_language_tag(std::string_view name) {
    const std::string lower = to_lower(name);
    const std::size_t first = std::min(lower.find_first_not_of("abcdefghijklmnopqrstuvwxyz"), lower.size());
    return (first == 2 || first == 3) && lower != "key" &&
           (first == lower.size() || lower[first] == '-' || lower[first] == '_') &&
           lower.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") == std::string::npos;
}

std::string export_text(const Campaign& campaign, std::span<const std::string> more_languages) {
    std::vector<std::string> languages = campaign.languages;
    for (const std::string& language : more_languages) {
        if (std::ranges::count(languages, to_lower(language), to_lower) == 0) languages.push_back(language);
    }
    std::string table(csv::kByteOrderMark);
    const auto add_row = [&](std::vector<std::string> cells) {
        for (std::string& cell : cells) cell = csv::as_text_cell(cell);
        table += csv::write_row(cells);
    };
    std::vector<std::string> header{"key", "context", "original"};
    header.insert(header.end(), languages.begin() + 1, languages.end());
    header.emplace_back("outdated");
    add_row(header);

    std::multimap<std::pair<std::uint32_t, QuestText>, const Campaign::Translation*> translations;
    for (const Campaign::Translation& known : campaign.translations)
        translations.insert({{known.element, known.field}, &known});
    for (std::uint32_t index = 0; index < campaign.elements.size(); ++index) {
        const Campaign::Element& element = campaign.elements[index];
        for (const QuestText field : kFields) {
            if (element.text(field).empty()) continue;
            std::vector<std::string> cells{key_of(element.id, field), context_of(campaign, element),
                                           element.text(field)};
            cells.resize(header.size());
            for (auto [found, end] = translations.equal_range({index, field}); found != end; ++found) {
                const Campaign::Translation& known = *found->second;
                cells[2 + known.language] = known.text;
                if (known.original.empty() || known.original == element.text(field)) continue;
                cells.back() += (cells.back().empty() ? "" : " ") + languages[known.language];
            }
            add_row(std::move(cells));
        }
    }
    return table;
}

std::optional<TextImport> import_text(Sources& sources, std::string_view csv,
                                      const std::filesystem::path& file, Diagnostics& diagnostics) {
    const std::size_t errors_before = diagnostics.error_count();
    if (has_suffix(sources[0].path, ".pnml")) {
        diagnostics.error("text.not-a-source", "PNML cannot hold translations; include it in a *.quest.json",
                          sources[0].path);
        return std::nullopt;
    }
    const std::optional<csv::Table> table =
        csv::read(csv, std::span(kOwnColumns).first(1), file, diagnostics);
    if (!table) return std::nullopt;
    Importer importer(sources, file, diagnostics);
    const std::vector<std::size_t> languages = importer.languages_of(*table);
    for (const csv::Row& row : table->rows) importer.take_row(*table, row, languages);
    if (diagnostics.error_count() > errors_before) return std::nullopt;
    return importer.finish(sources);
}

std::optional<TextImport> import_text_file(Sources& sources, const std::filesystem::path& file,
                                           Diagnostics& diagnostics) {
    const std::optional<Bytes> bytes = read_file(file, diagnostics);
    if (!bytes) return std::nullopt;
    std::optional<TextImport> imported = import_text(sources, as_text(*bytes), file, diagnostics);
    if (!imported) return std::nullopt;
    for (const std::size_t index : imported->changed) {
        if (!write_file(sources[index].path, source::write_quest_file(sources[index].content), diagnostics))
            return std::nullopt;
    }
    return imported;
}

}  // namespace ovenbird::quest
