#include "editor/quest/wording.h"

#include <QLocale>

#include "editor/shell/text.h"

namespace ovenbird::editor::quests {

using quest::ElementKind;

QString title_of(const quest::Campaign::Element& element) {
    if (element.kind == ElementKind::gate) return to_qt(element.navigation);
    return to_qt(element.title.empty() ? element.id : element.title);
}

QString place_in_words(const quest::Campaign& campaign, petri::PlaceIndex place) {
    const quest::Campaign::Element& owner = campaign.elements[campaign.element_of_place[place]];
    if (owner.kind == ElementKind::gate) return title_of(owner) + ": open";
    if (owner.kind != ElementKind::step) return title_of(owner);
    return title_of(owner) + (place == owner.active ? ": in progress" : ": done");
}

QString event_in_words(const quest::Campaign& campaign, std::uint32_t event) {
    constexpr std::array kVerbs{"", "Begin: ", "Finish: ", "Give up: "};
    const quest::Campaign::Event& found = campaign.events[event];
    return kVerbs[static_cast<std::size_t>(found.kind)] + title_of(campaign.elements[found.element]);
}

QString count_in_words(const verify::Count& count) {
    if (count.kind != verify::Count::Kind::exact)
        return count.kind == verify::Count::Kind::unbounded ? "No limit" : "Not decided";
    const QString digits = to_qt(count.decimal);
    if (digits.size() <= 12) return QLocale(QLocale::English).toString(digits.toULongLong());
    QString power;
    for (const QChar digit : QString::number(digits.size() - 1))
        power += QStringView(u"⁰¹²³⁴⁵⁶⁷⁸⁹")[digit.digitValue()];
    return QString("%1.%2 × 10%3").arg(digits[0]).arg(digits[1]).arg(power);
}

}  // namespace ovenbird::editor::quests
