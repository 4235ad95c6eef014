// What the inspector shows for each element of a level.
#include <fmt/core.h>

#include <QLocale>
#include <set>

#include "editor/nav/level_document.h"
#include "editor/nav/level_edits.h"
#include "editor/shell/text.h"
#include "formats/common/text.h"

namespace ovenbird::editor {
namespace {

using source::Marking;

Quantity quantity(const char* unit, json::Range range, double step) {
    return {unit, range.low, range.high, step};
}

const Quantity kCoordinate = quantity("m", source::kCoordinateRange, 0.1);
const Quantity kDistance = quantity("m", source::kDistanceRange, 0.1);
const Quantity kAngle = quantity("°", source::kAngleRange, 15);
const Quantity kCost = quantity("times", source::kCostRange, 0.5);

template <class Elements>
std::vector<Choice> ids_of(const Elements& elements) {
    std::vector<Choice> choices;
    for (const auto& element : elements) choices.push_back({element.id});
    return choices;
}

std::string text_of(const source::Property& property) {
    return std::visit([](const auto& value) { return fmt::format("{}", value); }, property.value);
}

/// A number or a flag if it reads back as typed, so that "007" stays text.
source::Property typed_property(const std::string& key, const std::string& text) {
    if (text == "true" || text == "false") return {key, text == "true"};
    const std::optional<double> number = parse_number(text);
    const bool is_padded = text.size() > 1 && text[0] == '0' && text[1] != '.';
    return number && !is_padded ? source::Property{key, *number} : source::Property{key, text};
}

/// Each row edits a value within a copy, which `commit` then puts into the document and keeps alive.
class Form {
public:
    Form(LevelDocument& document, std::function<void()> commit)
        : document_(document), level_(document.level()), commit_(std::move(commit)) {}

    std::vector<Field> take() { return std::move(fields_); }

    void describe(source::Mesh& mesh) {
        add(text_field(
            "File", "The mesh file. The level follows it when it is exported again.", mesh.file,
            edit<std::string>([&](const std::string& file) { mesh.file = file.empty() ? mesh.file : file; }),
            Field::Type::file));
        number("Unit", "The length of one unit of the file: 0.01 for centimetres.",
               quantity("m", source::kUnitsRange, 0.01), mesh.units);
        choice("Up axis", "Which axis points up in the file.", {"Y", "Z"}, mesh.up);
        flag("Empties", "Whether the file's named empties come in as nodes.", mesh.empties);
        section_ = "Transform";
        vector("Position", "Where the file's origin lies.", kCoordinate, mesh.position);
        vector("Rotation", "About x, then y, then z.", kAngle, mesh.rotation);
        add(vector_field("Scale", "A negative one mirrors. It cannot be 0.",
                         quantity("times", source::kCoordinateRange, 0.1), mesh.scale,
                         edit<Vec3>([&](Vec3 scale) {
                             mesh.scale = scale.x != 0 && scale.y != 0 && scale.z != 0 ? scale : mesh.scale;
                         })));
        if (mesh.objects.empty()) return;
        section_ = "Objects";
        Words names;
        for (const source::ObjectMarking& object : mesh.objects) names.push_back(object.name);
        add(words_field(
            "Marked",
            "The objects and empties that are marked one by one. Remove a name to drop its marking.", names,
            edit<Words>([&](const Words& kept) {
                std::erase_if(mesh.objects,
                              [&](const auto& object) { return std::ranges::count(kept, object.name) == 0; });
            })));
    }

    void describe(source::Profile& profile) {
        // A shared profile has no values of its own to save.
        add(text_field("Shared from",
                       "A file that many levels share. Its profile of the same id gives all the values.",
                       profile.from, edit<std::string>([&profile](const std::string& file) {
                           if (file != profile.from) profile = {.id = profile.id, .from = file};
                       })));
        if (!profile.from.empty()) return;
        number("Radius", "Half the agent's width. The navmesh keeps this far from walls.",
               quantity("m", source::kAgentRadiusRange, 0.05), profile.radius);
        number("Height", "The headroom that it needs.", quantity("m", source::kAgentHeightRange, 0.1),
               profile.height);
        number("Climb", "The highest step that it takes.", quantity("m", source::kClimbRange, 0.05),
               profile.climb);
        number("Slope", "The steepest ground that it moves on.", quantity("°", source::kSlopeRange, 5),
               profile.slope);
        add(number_field("Drop margin",
                         "How far the navmesh keeps from ledges. It follows the radius until you set it.",
                         quantity("m", source::kAgentRadiusRange, 0.05),
                         profile.drop_margin.value_or(profile.radius), edit<double>([&](double metres) {
                             profile.drop_margin = static_cast<float>(metres);
                             if (profile.drop_margin == profile.radius) profile.drop_margin.reset();
                         })));
        section_ = "Precision";
        number("Cell size", "The spacing of ground samples. Smaller is finer, and slower to bake.",
               quantity("m", source::kCellRange, 0.05), profile.cell_size);
        number("Cell height", "How far the navmesh may stray from uneven ground.",
               quantity("m", source::kCellRange, 0.05), profile.cell_height);
    }

    void describe(source::Rule& rule) {
        text("Object",
             "Matches the name of an object or of a group above it. * is any text. Empty matches all.",
             rule.object);
        text("Material", "Matches the name of a material. * is any text. Empty matches all.", rule.material);
        describe(rule.marking);
    }

    void describe(Marking& marking) {
        choice("Use", "Whether agents walk on it, only go round it, or pass through it.",
               {"Walkable", "Obstacle", "Ignored"}, marking.use);
        if (marking.use != Marking::Use::walkable) return;
        area_name("Area", "What the game calls this ground, such as water. Empty for plain ground.",
                  marking.area);
        if (!marking.area.empty()) area_cost(marking.area, marking.cost);
    }

    void describe(source::Seed& seed) {
        vector("Position", "Ground that cannot be reached from any seed is left out of the navmesh.",
               kCoordinate, seed.position);
    }

    void describe(source::Area& area) {
        flag("Blocked", "No agent enters it: it leaves a hole in the navmesh.", area.blocked);
        if (!area.blocked) {
            area_name("Counts as",
                      "To make several volumes one area for the game, such as mud, give each that word. "
                      "Empty to use its own name.",
                      area.name);
            area_cost(area.name.empty() ? area.id : area.name, area.cost);
        }
        agents(area.profiles);
        describe(area.shape);
    }

    void describe(source::Gate& gate) {
        flag("Starts open", "How the game finds it. The game opens and closes it by its name.", gate.open);
        describe(gate.shape);
    }

    void describe(source::Prism& prism) {
        section_ = "Volume";
        number("Top", "It marks only the ground below this height.", kCoordinate, prism.top);
        number("Bottom", "It marks only the ground above this height.", kCoordinate, prism.bottom);
    }

    void describe(source::Link& link) {
        word("Type", "Tells the game how to cross: jump, ladder, or a word of your own.",
             {{"jump"}, {"ladder"}}, link.type);
        flag("Two-way", "Whether agents may also cross from its end to its start.", link.two_way);
        number("Cost", "Multiplies its length. Agents avoid dear links.", kCost, link.cost);
        std::vector<Choice> gates = ids_of(level_.gates);
        gates.insert(gates.begin(), {"", "none"});
        add(choice_field("Gate", "The link is shut while this gate is.", gates, link.gate,
                         assign(link.gate)));
        agents(link.profiles);
        ends(link.from, link.to);
    }

    void describe(source::Node& node) {
        std::vector<Choice> types;
        for (const std::string_view type : source::kNodeTypes) types.push_back({std::string(type)});
        word("Type", "What the game uses it for. Choose one, or type a word of your own.", types, node.type);
        vector("Position", "Where it stands.", kCoordinate, node.position);
        number("Facing", "Where it looks, anticlockwise from above. 0° is along -Z.", kAngle, node.facing);
        number("Radius", "How near an agent must be to count as there.", kDistance, node.radius);
        add(words_field("Tags", "Words for the game to find it by, with commas between them.", node.tags,
                        assign(node.tags)));
        agents(node.profiles);
        Properties shown;
        for (const source::Property& property : node.properties)
            shown.emplace_back(property.key, text_of(property));
        add(properties_field(
            "Properties",
            "Your own values for the game: text, numbers, true or false. Clear a name to remove it.", shown,
            edit<Properties>([&node, shown](const Properties& edited) {
                const std::vector<source::Property> old = std::exchange(node.properties, {});
                for (const auto& row : edited) {
                    const auto same = static_cast<std::size_t>(std::ranges::find(shown, row) - shown.begin());
                    node.properties.push_back(same < old.size() ? old[same]
                                                                : typed_property(row.first, row.second));
                }
            })));
        if (!node.empty.empty())
            note("Follows", "An empty in a mesh file places it. Moving it here frees it from the empty.",
                 to_qt(node.empty));
    }

    void describe(source::Join& join) {
        note("From", "The node where it starts.", to_qt(join.from));
        note("To", "The node where it ends.", to_qt(join.to));
        flag("Two-way", "Whether it also leads back.", join.two_way);
        button("Reverse", "Swap its start and its end.", [&] { std::swap(join.from, join.to); });
    }

    void describe(source::Patrol& patrol) {
        choice("Route", "After the last stop, go on to the first, or turn back.", {"Loop", "Back and forth"},
               patrol.mode);
        agents(patrol.profiles);
        button("Reverse", "Walk the stops in the opposite order.",
               [&] { std::ranges::reverse(patrol.stops); });
        for (std::size_t index = 0; index < patrol.stops.size(); ++index) {
            section_ = QString("Stop %1").arg(index + 1);
            add(text_field("Node", "The node of this stop. Clear it to remove the stop.",
                           patrol.stops[index].node,
                           edit<std::string>([&stops = patrol.stops, index](const std::string& node) {
                               stops[index].node = node;
                               if (node.empty())
                                   stops.erase(stops.begin() + static_cast<std::ptrdiff_t>(index));
                           })));
            number("Wait", "How long the agent stays here.", quantity("s", source::kWaitRange, 1),
                   patrol.stops[index].wait);
        }
    }

    void describe(source::FlowField& field) {
        add(words_field("Goals", "The nodes that it leads to.", field.goals, assign(field.goals),
                        ids_of(level_.nodes)));
        number("Cell", "The width of its cells.", quantity("m", source::kFlowCellRange, 0.25), field.cell);
        add(words_field("Closed gates", "The gates that it takes as closed. All others are open.",
                        field.closed, assign(field.closed), ids_of(level_.gates)));
        agents(field.profiles);
    }

    void describe(source::Assertion& assertion) {
        enum class Demand : std::uint8_t { reachable, unreachable, no_longer };
        using Expect = source::Assertion::Expect;
        const Demand demand = assertion.expect == Expect::unreachable ? Demand::unreachable
                              : assertion.max_length                  ? Demand::no_longer
                                                                      : Demand::reachable;
        indexed_choice(
            "Expect", "When this no longer holds, the bake and \"ovenbird check\" fail.",
            {"Reachable", "Unreachable", "No longer than"}, static_cast<int>(demand), [&](int index) {
                const auto chosen = static_cast<Demand>(index);
                const float generous = std::min(std::ceil(1.5F * plan_length(assertion.to - assertion.from)),
                                                static_cast<float>(kDistance.high));
                assertion.expect = chosen == Demand::unreachable ? Expect::unreachable : Expect::reachable;
                assertion.max_length = chosen == Demand::no_longer ? std::optional(generous) : std::nullopt;
            });
        if (demand == Demand::no_longer)
            number("Length", "The most that the shortest path may measure, seen from above.", kDistance,
                   *assertion.max_length);
        add(words_field("Closed gates", "The gates that are closed for this check. All others are open.",
                        assertion.closed, assign(assertion.closed), ids_of(level_.gates)));
        agents(assertion.profiles);
        ends(assertion.from, assertion.to);
    }

    void describe(source::Level& settings) {
        section_ = "Level";
        number("Join within",
               "The baker joins nodes this near that have a clear walk between them. 0 for never.",
               quantity("m", source::kDistanceRange, 1), settings.auto_join);
        add(flag_field("Bounds", "Bake only what lies within a box.", settings.bounds.has_value(),
                       edit<bool>([&settings, all = document_.scenery().bounds()](bool on) {
                           const Box box = is_empty(all)
                                               ? Box{{-50, -50, -50}, {50, 50, 50}}
                                               : Box{tidy(all.min - kAxes[1]), tidy(all.max + kAxes[1])};
                           settings.bounds = on ? std::optional(box) : std::nullopt;
                       })));
        if (settings.bounds) {
            vector("Least", "The low corner of the bounds.", kCoordinate, settings.bounds->min);
            vector("Greatest", "The high corner of the bounds.", kCoordinate, settings.bounds->max);
        }
        if (!settings.rejected.empty()) {
            button("Forget Rejected Proposals", "Let the first guess propose them again.",
                   [&] { settings.rejected.clear(); });
        }
        const std::shared_ptr<const nav::LevelBake>& bake = document_.bake();
        if (!bake || !bake->opened) return;
        if (std::ranges::count(bake->nodes, source::kCoverType, &source::Node::type) > 0) {
            section_ = "Cover";
            number("Sight", "Nodes further apart are hidden from each other. 0 bakes no lines of sight.",
                   quantity("m", source::kDistanceRange, 10), settings.visibility.range);
            number("Standing", "The height of the eyes of someone who stands.",
                   quantity("m", source::kAgentHeightRange, 0.1), settings.visibility.standing);
            number("Crouching", "The height of the eyes of someone who crouches.",
                   quantity("m", source::kAgentHeightRange, 0.1), settings.visibility.crouching);
        }
        section_ = "Navmesh";
        note("Agent", "The agent whose navmesh is shown. Choose another in the tool bar.",
             to_qt(bake->profiles[document_.shown_profile()].id));
        note("Area", "Its walkable ground, seen from above.",
             QLocale(QLocale::English).toString(document_.picture().area, 'f', 0) + " m²");
        note("Islands", "Its pieces that no walk connects.", QString::number(document_.picture().islands));
    }

    void heading(const QString& text) { section_ = text; }

    void add(Field field) {
        field.section = section_;
        fields_.push_back(std::move(field));
    }

    void note(const char* label, const char* tooltip, const QString& text) {
        add(note_field(label, tooltip, text));
    }

private:
    template <class T>
    Setter<T> edit(Setter<T> change) const {
        return [change = std::move(change), commit = commit_](const T& value) {
            change(value);
            commit();
        };
    }

    template <class T>
    Setter<T> assign(T& target) const {
        return edit<T>([&target](const T& value) { target = value; });
    }

    void number(const char* label, const char* tooltip, const Quantity& range, float& value) {
        add(number_field(label, tooltip, range, value, edit<double>([&value, range](double typed) {
                             // The float nearest to a limit may lie just outside it.
                             value = static_cast<float>(typed);
                             if (value < range.low) value = std::nextafter(value, kInfinity);
                         })));
    }
    void vector(const char* label, const char* tooltip, const Quantity& range, Vec3& value) {
        add(vector_field(label, tooltip, range, value, assign(value)));
    }
    void flag(const char* label, const char* tooltip, bool& value) {
        add(flag_field(label, tooltip, value, assign(value)));
    }
    void text(const char* label, const char* tooltip, std::string& value) {
        add(text_field(label, tooltip, value, assign(value)));
    }

    void button(const char* label, const char* tooltip, std::function<void()> change) {
        add(button_field(label, tooltip, [change = std::move(change), commit = commit_] {
            change();
            commit();
        }));
    }

    /// Never empty.
    void word(const char* label, const char* tooltip, std::vector<Choice> choices, std::string& value) {
        add(choice_field(
            label, tooltip, std::move(choices), value,
            edit<std::string>([&value](const std::string& typed) { value = typed.empty() ? value : typed; }),
            Field::Type::open_choice));
    }

    void indexed_choice(const char* label, const char* tooltip, const QStringList& names, int index,
                        std::function<void(int)> set) {
        std::vector<Choice> choices;
        for (const QString& name : names) choices.push_back({name.toStdString()});
        add(choice_field(label, tooltip, choices, names[index].toStdString(),
                         edit<std::string>([names, set = std::move(set)](const std::string& name) {
                             set(static_cast<int>(names.indexOf(to_qt(name))));
                         })));
    }

    template <class Enum>
    void choice(const char* label, const char* tooltip, const QStringList& names, Enum& value) {
        indexed_choice(label, tooltip, names, static_cast<int>(value),
                       [&value](int index) { value = static_cast<Enum>(index); });
    }

    void ends(Vec3& from, Vec3& to) {
        vector("Start", "Where it starts.", kCoordinate, from);
        vector("End", "Where it ends.", kCoordinate, to);
    }

    void agents(source::ProfileIds& profiles) {
        add(words_field("Only for", "The agents that it is for. Empty for all of them.", profiles,
                        assign(profiles), ids_of(level_.profiles)));
    }

    void area_name(const char* label, const char* tooltip, std::string& name) {
        std::set<std::string> known;
        if (document_.bake() && !document_.bake()->areas.empty())
            known.insert(document_.bake()->areas.begin() + 1, document_.bake()->areas.end());
        // From the last bake, and so without what was typed a moment ago.
        known.erase(name);
        std::vector<Choice> choices;
        for (const std::string& each : known) choices.push_back({each});
        add(choice_field(label, tooltip, choices, name, assign(name), Field::Type::open_choice));
    }

    void area_cost(const std::string& name, std::optional<float>& cost) {
        const nav::LevelBake* bake = document_.bake().get();
        const bool is_baked = bake != nullptr && bake->opened && bake->opened->find_area(name) != nav::kNone;
        const float shared = is_baked ? bake->opened->area(bake->opened->find_area(name)).cost : 1;
        add(number_field("Cost",
                         "Multiplies the length of a walk, so agents go round dear ground. All ground of one "
                         "area has one cost.",
                         kCost, cost.value_or(shared),
                         edit<double>([&cost](double typed) { cost = static_cast<float>(typed); })));
    }

    LevelDocument& document_;
    const source::Level& level_;
    std::function<void()> commit_;
    std::vector<Field> fields_;
    QString section_;
};

std::vector<Field> level_fields(LevelDocument& document) {
    const source::Level& level = document.level();
    const auto settings = std::make_shared<source::Level>(source::Level{.bounds = level.bounds,
                                                                        .auto_join = level.auto_join,
                                                                        .rejected = level.rejected,
                                                                        .visibility = level.visibility});
    Form form(document, [&document, settings] {
        document.rewrite("Change Level", [&](source::Level& edited) {
            edited.bounds = settings->bounds;
            edited.auto_join = settings->auto_join;
            edited.rejected = settings->rejected;
            edited.visibility = settings->visibility;
        });
    });
    form.describe(*settings);
    return form.take();
}

std::vector<Field> object_fields(LevelDocument& document, const Scenery::Object& object) {
    // The level's own marking is newer than the scenery's while a bake is under way.
    std::optional<Marking> own;
    const auto& meshes = document.level().meshes;
    if (const auto mesh = std::ranges::find(meshes, object.mesh, &source::Mesh::id); mesh != meshes.end()) {
        const auto marked = std::ranges::find(mesh->objects, object.name, &source::ObjectMarking::name);
        if (marked != mesh->objects.end()) own = marked->marking;
    }
    const auto marking = std::make_shared<Marking>(own.value_or(object.marking));
    Form form(document, [&document, object, marking] { document.mark(object, *marking); });
    form.heading("Object");
    form.note("Name", "Its name in the mesh file. Its marking stays with this name when the art changes.",
              to_qt(object.name));
    form.note("Material", "The material of its first part, which rules can match.",
              to_qt(object.parts.front()->material));
    form.describe(*marking);
    if (own)
        form.add(button_field("Follow the Rules", "Drop this object's own marking.",
                              [&document, object] { document.mark(object, std::nullopt); }));
    return form.take();
}

}  // namespace

std::vector<Field> LevelDocument::fields(const ElementId& id) {
    if (id.empty()) return play_fields ? play_fields() : level_fields(*this);
    if (!store_.contains(id)) return object_fields(*this, *scenery_->find(id));
    constexpr std::array<const char*, std::variant_size_v<Element>> kNouns{
        "Mesh", "Agent", "Rule", "Seed",   "Area",      "Gate",
        "Link", "Node",  "Join", "Patrol", "Assertion", "Flow field"};
    const auto element = std::make_shared<Element>(store_.find(id).value());
    Form form(*this, [this, element] { update(*element); });
    if (is_proposal(*element)) {
        form.heading("Proposal");
        form.add(button_field("Accept", "Make it part of the level. Moving or changing it accepts it too.",
                              [this, element] { update(*element); }));
        form.add(button_field("Reject", "Remove it. The first guess will not propose it again.",
                              [this, id] { remove({id}); }));
    }
    form.heading(kNouns[element->index()]);
    if (selection().size() <= 1) {
        form.add(text_field("Name", "Its id: how the game and other files refer to it.", id,
                            [this, id](const std::string& name) { rename(id, name); }));
    }
    std::visit([&](auto& any) { form.describe(any); }, *element);
    return form.take();
}

}  // namespace ovenbird::editor
