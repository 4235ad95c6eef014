// The verifier's answer in one line, which the view keeps in sight.
#pragma once

#include <QWidget>

#include "editor/quest/playthrough.h"
#include "editor/quest/quest_document.h"

class QPushButton;

namespace ovenbird::editor::quests {

struct Verdict {
    enum class Kind : std::uint8_t { checking, errors, no_ending, unknown, soft_lock, proved };

    Kind kind = Kind::checking;
    QString headline;
    QString detail;
    std::optional<Playthrough::Script> script;  ///< The way into the soft-lock, or a walkthrough.
    std::optional<Diagnostic> problem;          ///< The first error.
};

Verdict verdict_of(const QuestDocument& document);

class VerdictBar : public QWidget {
public:
    VerdictBar();

    /// Its button was clicked.
    std::function<void(const Verdict&)> on_show;

    void show_verdict(Verdict verdict);
    const Verdict& verdict() const { return verdict_; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Verdict verdict_;
    QPushButton* button_;
};

}  // namespace ovenbird::editor::quests
