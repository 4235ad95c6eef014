#include "editor/quest/quest_fields.h"

#include "editor/quest/field_rows.h"
#include "editor/quest/wording.h"
#include "editor/shell/text.h"

namespace ovenbird::editor::quests {
namespace {

using source::QuestAmount;
using Type = Field::Type;

constexpr qsizetype kMostNamed = 8;

std::vector<Choice> choices_of(const std::vector<std::string>& names) {
    std::vector<Choice> choices;
    for (const std::string& name : names) choices.push_back({name});
    return choices;
}

const LevelNames* names_of_level(const QuestDocument& document, const Id& level) {
    if (!document.build()) return nullptr;
    const auto found = document.build()->names.find(level);
    return found == document.build()->names.end() ? nullptr : &found->second;
}

std::vector<Field> step_fields(QuestDocument& document, const Entry& entry) {
    using Step = source::QuestStep;
    Rows<Step> rows(document, entry);
    rows.names();
    rows.choice("Quest", "The quest that it is part of.", &Step::quest, rows.elements({Sort::quest}, "None"));
    rows.conditions("Can begin when", "All of these must hold, and those of its quest and level.");
    rows.section = "Doing it";
    rows.limit("Repeat", "How often the player can do it.", count_of("times", 1), &Step::repeat);
    rows.flag("Instant", "It is one event, with no time in progress between a begin and an end.",
              &Step::instant);
    rows.flag("Can abort", "The player can give it up while it is in progress, and gets back what it took.",
              &Step::abort);
    const std::vector<Choice> items = rows.elements({Sort::item, Sort::place});
    rows.amounts("Takes", "What it uses up when it begins.", &Step::takes, items);
    rows.amounts("Gives", "What it adds when it ends.", &Step::gives, items);

    rows.section = "In the level";
    const Entry* quest = rows.catalogue.find(rows.now.quest);
    const LevelNames* level =
        quest != nullptr && quest->sort == Sort::quest ? names_of_level(document, *quest->parent) : nullptr;
    if (level != nullptr || !rows.now.at.empty() || !rows.now.opens.empty()) {
        const LevelNames names = level != nullptr ? *level : LevelNames();
        rows.choice("At node", "The navigation node where it happens. The player must be able to walk there.",
                    &Step::at, choices_of(names.nodes), Type::open_choice);
        rows.add(words_field("Opens gates", "The gates of the level that open when it ends.", rows.now.opens,
                             rows.member_setter("Gates", &Step::opens), choices_of(names.gates)));
    } else {
        rows.add(note_field("Node and gates", "A step can happen at a navigation node, and can open gates.",
                            "Put its quest in a level that has a navigation file."));
    }
    rows.properties();
    return rows.all;
}

void add_proof(Rows<source::Quest>& rows, const quest::Campaign& campaign, const quest::QuestOrder& order) {
    const auto is_this = [&](std::uint32_t element) { return campaign.elements[element].id == rows.now.id; };
    const auto others = [&](const std::vector<quest::QuestOrder::Pair>& pairs, bool as_first,
                            bool as_second) {
        QStringList names;
        for (const auto& [first, second] : pairs) {
            if (as_first && is_this(first)) names << rows.catalogue.name(campaign.elements[second].id);
            if (as_second && is_this(second)) names << rows.catalogue.name(campaign.elements[first].id);
        }
        if (const qsizetype more = names.size() - kMostNamed; more > 1) {
            names.resize(kMostNamed);
            names << QString("%1 more").arg(more);
        }
        if (!order.pairs_complete) names << "perhaps others";
        return names.empty() ? "None" : names.join(", ");
    };
    rows.section = "Proved";
    rows.add(note_field("Needed", "Whether a good ending can be reached without completing it.",
                        std::ranges::any_of(order.mandatory, is_this)  ? "Mandatory"
                        : std::ranges::any_of(order.optional, is_this) ? "Optional"
                                                                       : "Not decided"));
    rows.add(note_field("Comes after", "Quests that are always over before it starts.",
                        others(order.before, false, true)));
    rows.add(note_field("Comes before", "Quests that cannot start until it is over.",
                        others(order.before, true, false)));
    rows.add(note_field("Runs beside", "Quests of its level that can be under way at the same time.",
                        others(order.beside, true, true)));
}

std::vector<Field> quest_fields(QuestDocument& document, const Entry& entry) {
    Rows<source::Quest> rows(document, entry);
    rows.names();
    rows.choice("Level", "The level that it is part of.", &source::Quest::level,
                rows.elements({Sort::level}, "None"));
    rows.conditions("Its steps can begin when", "These are added to the conditions of each of its steps.");
    rows.properties();
    if (document.review() && document.selection().size() <= 1)
        add_proof(rows, *document.build()->campaign, document.review()->order);
    return rows.all;
}

std::vector<Field> level_fields(QuestDocument& document, const Entry& entry) {
    using Level = source::QuestLevel;
    Rows<Level> rows(document, entry);
    rows.names();
    rows.conditions("Its steps can begin when", "These are added to the conditions of each of its steps.");
    rows.section = "Navigation";
    rows.text("Level file", "A *.level.json. Its walls and gates become part of the proof.",
              &Level::navigation, Type::file);
    const LevelNames* known = names_of_level(document, entry.id);
    const LevelNames names = known != nullptr ? *known : LevelNames();
    rows.choice("Start node", "Where the player starts. Leave it empty for the level's only spawn.",
                &Level::start, choices_of(names.nodes), Type::open_choice);
    rows.choice("Agent profile", "How the player moves. Leave it empty for the level's first profile.",
                &Level::profile, choices_of(names.profiles), Type::open_choice);
    rows.properties();
    return rows.all;
}

std::vector<Field> item_fields(QuestDocument& document, const Entry& entry) {
    using Item = source::QuestItem;
    Rows<Item> rows(document, entry);
    rows.names();
    rows.flag("Counter", "A number that the story keeps, and not a thing that the player carries.",
              &Item::counter);
    rows.count("Starts with", "How many there are in a new game.", count_of("pcs", 0), &Item::initial);
    rows.limit("At most", "A step that would give more waits until there is room.", count_of("pcs", 0),
               &Item::max);
    rows.properties();
    return rows.all;
}

std::vector<Field> goal_fields(QuestDocument& document, const Entry& entry) {
    using Goal = source::QuestGoal;
    Rows<Goal> rows(document, entry);
    rows.names();
    rows.choice("Ends", "The quest or level that it ends, or the whole campaign.", &Goal::of,
                rows.elements({Sort::level, Sort::quest}, "The campaign"));
    rows.flag("Bad ending", "A failure that the story intends, and so no soft-lock.", &Goal::bad);
    rows.conditions("Is reached when", "All of these must hold.");
    rows.properties();
    return rows.all;
}

std::vector<Field> place_fields(QuestDocument& document, const Entry& entry) {
    Rows<source::NetPlace> rows(document, entry);
    rows.names();
    rows.count("Starts with", "Its tokens in a new game.", count_of("tokens", 0), &source::NetPlace::initial);
    return rows.all;
}

std::vector<Field> transition_fields(QuestDocument& document, const Entry& entry) {
    Rows<source::NetTransition> rows(document, entry);
    rows.names();
    return rows.all;
}

std::vector<Field> arc_fields(QuestDocument& document, const Entry& entry) {
    using Arc = source::NetArc;
    Rows<Arc> rows(document, entry);
    rows.add(note_field("Joins", "Where the arc starts and ends.",
                        rows.catalogue.name(rows.now.from) + " → " + rows.catalogue.name(rows.now.to)));
    if (rows.catalogue.is(rows.now.to, Sort::transition) || rows.now.kind != Arc::Kind::normal) {
        const auto set = [](Arc& arc, const std::string& name) {
            arc.kind = name == "read"        ? Arc::Kind::read
                       : name == "inhibitor" ? Arc::Kind::inhibitor
                                             : Arc::Kind::normal;
        };
        rows.add(choice_field(
            "Kind", "What the transition does with the tokens of the place.",
            {{"normal", "Takes them"}, {"read", "Reads them"}, {"inhibitor", "Is inhibited by them"}},
            std::string(source::kArcKindNames[static_cast<std::size_t>(rows.now.kind)]),
            rows.setter<std::string>("Kind", set)));
    }
    rows.count("Weight", "How many tokens it moves or needs. An inhibitor blocks at this many or more.",
               count_of("tokens", 1), &Arc::weight);
    return rows.all;
}

std::vector<Field> migration_fields(QuestDocument& document, const Entry& entry) {
    using Rule = source::QuestMigration;
    Rows<Rule> rows(document, entry);
    rows.names();
    rows.add(words_field("Retired ids", "Ids that only earlier releases have, for the conditions to test.",
                         rows.now.retired, rows.member_setter("Retired Ids", &Rule::retired)));
    rows.conditions("Mends an older save when",
                    "The rule is tried once on each save that was written before it existed.");
    rows.section = "Then";
    Properties renames;
    for (const auto& [from, to] : rows.now.renames) renames.emplace_back(from, to);
    const auto set_renames = [](Rule& rule, const Properties& pairs) {
        rule.renames.clear();
        for (const auto& [from, to] : pairs) {
            if (std::ranges::count(rule.renames, from, &source::QuestRename::from) == 0)
                rule.renames.push_back({from, to});
        }
    };
    rows.add(properties_field("Renames",
                              "An old id on the left, and the id that takes over its progress on the right.",
                              renames, rows.setter<Properties>("Renames", set_renames)));
    rows.amounts("Sets", "How many the player has, or how often a step was done.", &Rule::sets,
                 rows.elements({Sort::item, Sort::step, Sort::place}), 0);
    const std::vector<Choice> items = rows.elements({Sort::item, Sort::place});
    rows.amounts("Takes", "What the player loses.", &Rule::takes, items);
    rows.amounts("Gives", "What the player gets.", &Rule::gives, items);
    return rows.all;
}

std::vector<Field> comment_fields(QuestDocument& document, const Entry& entry) {
    using Comment = source::CanvasComment;
    Rows<Comment> rows(document, entry);
    rows.text("Text", "The first line is the heading.", &Comment::text, Type::paragraph);
    constexpr std::array kNames{"Grey", "Blue", "Teal", "Green", "Amber", "Red", "Violet"};
    std::vector<Choice> colours;
    for (std::size_t index = 0; index < kNames.size(); ++index)
        colours.push_back({std::string(kCommentColours[index]), kNames[index]});
    if (std::ranges::count(kCommentColours, rows.now.colour) == 0) colours.push_back({rows.now.colour});
    rows.choice("Colour", "The colour of the frame.", &Comment::colour, std::move(colours));
    return rows.all;
}

std::vector<Field> link_fields(QuestDocument& document, const Link& link, Meaning meaning) {
    const Catalogue& catalogue = document.catalogue();
    std::vector<Choice> meanings;
    for (const Meaning option : possible_meanings(catalogue, link)) {
        meanings.push_back({std::to_string(static_cast<int>(option)), to_words(option)});
    }
    const Entry& owner = *catalogue.find(link.owner);
    std::vector<Field> rows{note_field(noun(owner.sort), "What the link is a condition or an effect of.",
                                       catalogue.name(link.owner)),
                            choice_field("Link", "What the link means.", std::move(meanings),
                                         std::to_string(static_cast<int>(meaning)),
                                         [&document, link](const std::string& value) {
                                             document.change_meaning(link,
                                                                     static_cast<Meaning>(std::stoi(value)));
                                         }),
                            note_field("What", "The other end of the link.", catalogue.name(link.target))};
    if (link.role == Link::Role::when) {
        rows.push_back({.type = Type::custom,
                        .tooltip = "All of these must hold.",
                        .value = link.owner,
                        .section = "All its conditions"});
        return rows;
    }
    const auto member =
        link.role == Link::Role::takes ? &source::QuestStep::takes : &source::QuestStep::gives;
    const Rows<source::QuestStep> step(document, owner);
    const auto set = [member, target = link.target](source::QuestStep& element, double value) {
        for (QuestAmount& amount : element.*member) {
            if (amount.id == target) amount.count = to_count(value, 1);
        }
    };
    rows.push_back(number_field("Amount", "How many the step takes or gives.", count_of("pcs", 1),
                                std::ranges::find(step.now.*member, link.target, &QuestAmount::id)->count,
                                step.setter<double>("Amount", set)));
    return rows;
}

void add_campaign_proof(std::vector<Field>& rows, const quest::Campaign& campaign,
                        const quest::Review& review) {
    const auto add = [&](const QString& label, const QString& tip, const QString& text) {
        rows.push_back(note_field(label, tip, text));
        rows.back().section = "Proved";
    };
    const auto names = [&](const std::vector<std::uint32_t>& elements) {
        if (std::ssize(elements) > kMostNamed) return QString::number(elements.size());
        QStringList titles;
        for (const std::uint32_t element : elements) titles << title_of(campaign.elements[element]);
        return titles.empty() ? QString("None") : titles.join(u'\n');
    };
    add("States", "How many different states a game can be in.", count_in_words(review.report.states));
    if (review.report.walkthrough) {
        add("Shortest game", "The fewest moves to a good ending.",
            QString(review.report.walkthrough->shortest ? "%1 moves" : "At most %1 moves")
                .arg(review.report.walkthrough->steps.size()));
    }
    if (review.order.mandatory.size() + review.order.optional.size() + review.order.undecided.size() == 0)
        return;
    add("Mandatory", "No good ending comes without completing these quests.", names(review.order.mandatory));
    add("Optional", "A good ending can be reached without each of these quests.",
        names(review.order.optional));
    if (!review.order.undecided.empty())
        add("Not decided", "The proof ran past its limits for these.", names(review.order.undecided));
}

std::vector<Field> file_fields(QuestDocument& document) {
    const QuestFile& now = document.file();
    const auto setter = [&]<class Value>(const QString& name, Value QuestFile::* member) -> Setter<Value> {
        return [&document, name, member](const Value& value) {
            document.edit("Change " + name, [&](QuestFile& file) { file.*member = value; });
        };
    };
    std::vector<Field> rows{
        text_field("Campaign", "The campaign's title.", now.title, setter("Title", &QuestFile::title)),
        text_field("Language", "The language that the text here is written in, such as en.", now.language,
                   setter("Language", &QuestFile::language)),
        words_field(
            "Includes",
            "Other quest files of this campaign, relative to this one. Quest > Include File adds one.",
            now.includes, setter("Includes", &QuestFile::includes)),
        flag_field("Allow soft-locks", "A bake succeeds although a player can get stuck.",
                   now.allow_soft_lock, setter("Allowance", &QuestFile::allow_soft_lock)),
        flag_field("Allow unknown", "A bake succeeds although the verifier could not decide.",
                   now.allow_unknown, setter("Allowance", &QuestFile::allow_unknown))};
    const std::shared_ptr<const Build>& build = document.build();
    if (build && build->own > 0 && build->own < build->sources.size()) {
        // The other settings count only in the file that is baked.
        rows = {note_field("Part of", "The campaign that includes this file. It is proved whole.",
                           path_to_qt(build->sources[0].path.filename())),
                rows[2]};
    }
    if (document.review()) add_campaign_proof(rows, *build->campaign, *document.review());
    return rows;
}

std::vector<Field> foreign_fields(QuestDocument& document, const Entry& entry) {
    const Catalogue& catalogue = document.catalogue();
    std::vector<Field> rows{
        note_field(noun(entry.sort), "It belongs to another file of the campaign.", catalogue.name(entry.id)),
        note_field("File", "The file that holds it.", path_to_qt(catalogue.path(entry.file).filename()))};
    if (entry.when != nullptr)
        rows.push_back(note_field("When", "Its conditions.", to_words(catalogue, *entry.when)));
    rows.push_back(button_field("Edit It There", "Opens its file in a tab.", [&document, id = entry.id] {
        if (const Entry* found = document.catalogue().find(id); found != nullptr && !found->is_own())
            document.open_file(found->file, id);
    }));
    return rows;
}

}  // namespace

std::vector<Field> fields_of(QuestDocument& document, const Id& id) {
    if (id.empty()) return file_fields(document);
    if (!document.contains(id)) return {};
    const std::optional<Link> link =
        document.catalogue().find(id) == nullptr ? Link::parse(id) : std::nullopt;
    const Entry& entry = *document.catalogue().find(link ? link->owner : id);
    if (!entry.is_own()) return foreign_fields(document, entry);
    if (link) return link_fields(document, *link, *meaning_of(document.catalogue(), *link));
    constexpr std::array kBySort{level_fields,     quest_fields,  item_fields,       step_fields,
                                 goal_fields,      place_fields,  transition_fields, arc_fields,
                                 migration_fields, comment_fields};
    return kBySort[static_cast<std::size_t>(entry.sort)](document, entry);
}

}  // namespace ovenbird::editor::quests
