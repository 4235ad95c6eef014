#include "editor/shell/field_editor.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFileDialog>
#include <QHBoxLayout>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QPainter>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QToolButton>
#include <algorithm>

#include "editor/shell/text.h"
#include "editor/shell/theme.h"
#include "formats/common/text.h"

namespace ovenbird::editor {
namespace {

using Values = std::span<const FieldValue>;
constexpr const char* kMixed = "mixed";

/// Nothing when the values differ.
template <class T, class Part = std::identity>
auto shared(Values values, Part part = {}) {
    std::optional result = part(std::get<T>(values.front()));
    for (const FieldValue& value : values) {
        if (result && part(std::get<T>(value)) != *result) result.reset();
    }
    return result;
}

/// The items that every value has.
template <class List>
List shared_items(Values values) {
    List items = std::get<List>(values.front());
    for (const FieldValue& value : values) {
        std::erase_if(items,
                      [&](const auto& item) { return std::ranges::count(std::get<List>(value), item) == 0; });
    }
    return items;
}

/// Takes from each element's list what the designer removed and adds what they added. The rest stays.
template <class List>
FieldEditor::Change list_change(const List& shown, const List& edited) {
    return [=](const FieldValue& old) -> FieldValue {
        List list = std::get<List>(old);
        if (list == shown) return edited;
        std::erase_if(list, [&](const auto& item) {
            return std::ranges::count(shown, item) > 0 && std::ranges::count(edited, item) == 0;
        });
        for (const auto& item : edited) {
            if (std::ranges::count(list, item) > 0) continue;
            if constexpr (std::is_same_v<List, Properties>) {
                std::erase_if(list, [&](const auto& other) { return other.first == item.first; });
            }
            list.push_back(item);
        }
        return list;
    };
}

/// Commits on Enter or on leaving, and only what was typed. Escape takes the typing back.
class Line : public QLineEdit {
public:
    explicit Line(std::function<void(const QString&)> commit) {
        setMinimumWidth(40);
        connect(this, &QLineEdit::editingFinished, this, [this, commit = std::move(commit)] {
            if (!isModified()) return;
            const QString typed = text();
            setText(shown_);
            commit(typed);
        });
    }

    void show_text(const std::optional<QString>& value) {
        shown_ = value.value_or("");
        setPlaceholderText(value ? "" : kMixed);
        if (hasFocus() && isModified()) return;
        setText(shown_);
        if (!hasFocus()) setCursorPosition(0);
    }

protected:
    bool event(QEvent* event) override {
        // With no typing to undo, Undo and Redo are the document's.
        if (event->type() == QEvent::ShortcutOverride && !isModified()) {
            const auto* key = static_cast<QKeyEvent*>(event);
            if (key->matches(QKeySequence::Undo) || key->matches(QKeySequence::Redo)) return false;
        }
        return QLineEdit::event(event);
    }

    void keyPressEvent(QKeyEvent* event) override {
        if (event->key() == Qt::Key_Escape) setText(shown_);
        QLineEdit::keyPressEvent(event);
    }

private:
    QString shown_;
};

class NumberLine : public Line {
public:
    NumberLine(FieldEditor& owner, const Quantity& quantity, std::function<void(double)> set,
               QColor stripe = {})
        : Line([this](const QString& typed) { take(typed); }),
          owner_(owner),
          quantity_(quantity),
          set_(std::move(set)),
          stripe_(stripe) {
        setTextMargins(stripe.isValid() ? 1 : 0, 0, fontMetrics().horizontalAdvance(quantity.unit) + 3, 0);
    }

    void show_number(std::optional<double> number) {
        number_ = number;
        show_text(number ? std::optional(QString::number(*number, 'g', quantity_.whole ? 15 : 7))
                         : std::nullopt);
    }

private:
    void take(QString typed) {
        const std::optional<double> number =
            parse_number(typed.remove(quantity_.unit).replace(',', '.').trimmed().toStdString());
        if (!number) return owner_.on_refusal(QString("\"%1\" is not a number.").arg(typed));
        set_within_range(*number);
    }

    void set_within_range(double number) {
        if (number < quantity_.low || number > quantity_.high) {
            owner_.on_refusal(QString("It must be from %1 to %2 %3.")
                                  .arg(quantity_.low)
                                  .arg(quantity_.high)
                                  .arg(quantity_.unit));
        }
        set_(std::clamp(quantity_.whole ? std::round(number) : number, quantity_.low, quantity_.high));
    }

    void keyPressEvent(QKeyEvent* event) override {
        if (!number_ || (event->key() != Qt::Key_Up && event->key() != Qt::Key_Down))
            return Line::keyPressEvent(event);
        const double step = quantity_.whole ? std::max(1.0, quantity_.step) : quantity_.step;
        setModified(false);
        set_within_range(std::round((*number_ + (event->key() == Qt::Key_Up ? step : -step)) * 1e4) / 1e4);
    }

    void paintEvent(QPaintEvent* event) override {
        Line::paintEvent(event);
        QPainter painter(this);
        painter.setPen(theme().faint_text);
        painter.drawText(rect().adjusted(0, 0, -4, 0), Qt::AlignRight | Qt::AlignVCenter, quantity_.unit);
        if (stripe_.isValid()) painter.fillRect(1, 2, 2, height() - 4, stripe_);
    }

    FieldEditor& owner_;
    Quantity quantity_;
    std::function<void(double)> set_;
    QColor stripe_;
    std::optional<double> number_;
};

class NumberEditor : public FieldEditor {
public:
    explicit NumberEditor(const Field& field)
        : line_(new NumberLine(*this, field.quantity, [this](double number) { set_all(number); })) {
        add(line_);
    }
    void show_values(Values values) override { line_->show_number(shared<double>(values)); }

private:
    NumberLine* line_;
};

class VectorEditor : public FieldEditor {
public:
    explicit VectorEditor(const Field& field) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const auto set = [this, axis](double number) {
                on_change([=](const FieldValue& old) {
                    Vec3 vector = std::get<Vec3>(old);
                    vector.*kAxes[axis] = static_cast<float>(number);
                    return vector;
                });
            };
            lines_[axis] = new NumberLine(*this, field.quantity, set, axis_colour(axis));
            lines_[axis]->setToolTip(plain_tooltip(QString("XYZ")[axis] + QString(": ") + field.tooltip));
            add(lines_[axis]);
        }
    }

    void show_values(Values values) override {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            lines_[axis]->show_number(
                shared<Vec3>(values, [&](Vec3 vector) { return double{vector.*kAxes[axis]}; }));
        }
    }

private:
    static constexpr std::array kAxes{&Vec3::x, &Vec3::y, &Vec3::z};
    std::array<NumberLine*, 3> lines_{};
};

class FlagEditor : public FieldEditor {
public:
    FlagEditor() {
        add(box_);
        connect(box_, &QCheckBox::clicked, this, [this] { set_all(!all_set_); });
    }

    void show_values(Values values) override {
        const std::optional<bool> flag = shared<bool>(values);
        all_set_ = flag.value_or(false);
        box_->setCheckState(!flag ? Qt::PartiallyChecked : *flag ? Qt::Checked : Qt::Unchecked);
        box_->setTristate(!flag);
    }

private:
    QCheckBox* box_ = new QCheckBox;
    bool all_set_ = false;
};

class TextEditor : public FieldEditor {
public:
    TextEditor(const Field& field, const QString& folder) {
        add(line_);
        if (field.type == Field::Type::text) return;
        auto* button = new QToolButton;
        add(button, 0);
        if (field.type == Field::Type::file) {
            button->setIcon(icon("open"));
            connect(button, &QToolButton::clicked, this, [this, folder] {
                const QString file = QFileDialog::getOpenFileName(window(), "Choose a File", folder);
                if (!file.isEmpty()) set_all(QDir(folder).relativeFilePath(file).toStdString());
            });
            return;
        }
        button->setIcon(icon("choose"));
        auto* menu = new QMenu(this);
        for (const Choice& choice : field.choices) {
            const QString label = choice.label.isEmpty() ? to_qt(choice.value) : choice.label;
            menu->addAction(menu_text(label), this, [this, choice] { set_all(choice.value); });
        }
        button->setEnabled(!field.choices.empty());
        connect(button, &QToolButton::clicked, this, [=, this] {
            menu->setMinimumWidth(width());
            menu->popup(mapToGlobal(rect().bottomLeft()));
        });
    }

    void show_values(Values values) override { line_->show_text(shared<std::string>(values, to_qt)); }

private:
    Line* line_ = new Line([this](const QString& typed) { set_all(typed.trimmed().toStdString()); });
};

class ParagraphEditor : public FieldEditor {
public:
    ParagraphEditor() {
        add(text_);
        text_->setFixedHeight(fontMetrics().lineSpacing() * 5);
        text_->setTabChangesFocus(true);
        text_->installEventFilter(this);
    }

    void show_values(Values values) override {
        if (text_->hasFocus() && text_->document()->isModified()) return;
        const std::optional<QString> text = shared<std::string>(values, to_qt);
        text_->setPlaceholderText(text ? "" : kMixed);
        if (text_->toPlainText() != text.value_or("")) text_->setPlainText(text.value_or(""));
    }

private:
    bool eventFilter(QObject*, QEvent* event) override {
        if (event->type() == QEvent::FocusOut && text_->document()->isModified()) {
            text_->document()->setModified(false);
            set_all(text_->toPlainText().toStdString());
        }
        return false;
    }

    QPlainTextEdit* text_ = new QPlainTextEdit;
};

class ChoiceEditor : public FieldEditor {
public:
    explicit ChoiceEditor(const Field& field) {
        add(box_);
        for (const Choice& choice : field.choices) {
            box_->addItem(choice.label.isEmpty() ? to_qt(choice.value) : choice.label, to_qt(choice.value));
        }
        box_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        box_->setFocusPolicy(Qt::StrongFocus);
        box_->installEventFilter(this);
        connect(box_, &QComboBox::activated, this,
                [this] { set_all(box_->currentData().toString().toStdString()); });
    }

    void show_values(Values values) override {
        const std::optional<QString> value = shared<std::string>(values, to_qt);
        box_->setPlaceholderText(value.value_or(kMixed));
        box_->setCurrentIndex(value ? box_->findData(*value) : -1);
    }

private:
    // Scrolling the inspector must not change what passes under the pointer.
    bool eventFilter(QObject*, QEvent* event) override {
        if (event->type() != QEvent::Wheel) return false;
        event->ignore();
        return true;
    }

    QComboBox* box_ = new QComboBox;
};

class WordsEditor : public FieldEditor {
public:
    explicit WordsEditor(const Field& field) {
        add(line_);
        if (field.choices.empty()) return;
        auto* button = new QToolButton;
        button->setIcon(icon("choose"));
        add(button, 0);
        connect(button, &QToolButton::clicked, this, [this, choices = field.choices] { offer(choices); });
    }

    void show_values(Values values) override {
        shown_ = shared_items<Words>(values);
        QStringList words;
        for (const std::string& word : shown_) words << to_qt(word);
        line_->show_text(words.empty() && !shared<Words>(values) ? std::nullopt
                                                                 : std::optional(words.join(", ")));
    }

private:
    void take(const QString& typed) {
        Words words;
        for (const QString& part : typed.split(',')) {
            const std::string word = part.trimmed().toStdString();
            if (!word.empty() && std::ranges::count(words, word) == 0) words.push_back(word);
        }
        on_change(list_change(shown_, words));
    }

    void offer(const std::vector<Choice>& choices) {
        auto* menu = new QMenu(this);
        menu->setAttribute(Qt::WA_DeleteOnClose);
        for (const Choice& choice : choices) {
            const QString label = choice.label.isEmpty() ? to_qt(choice.value) : choice.label;
            QAction* action = menu->addAction(menu_text(label), this, [this, choice] {
                Words words = shown_;
                if (std::erase(words, choice.value) == 0) words.push_back(choice.value);
                on_change(list_change(shown_, words));
            });
            action->setCheckable(true);
            action->setChecked(std::ranges::count(shown_, choice.value) > 0);
        }
        menu->setMinimumWidth(width());
        menu->popup(mapToGlobal(rect().bottomLeft()));
    }

    Line* line_ = new Line([this](const QString& typed) { take(typed); });
    Words shown_;
};

/// A name and a value a row, and a blank row to add one. Clearing a name removes its row.
class PropertiesEditor : public FieldEditor {
public:
    PropertiesEditor() {
        static_cast<QHBoxLayout*>(layout())->addLayout(grid_);
        grid_->setSpacing(3);
    }

    void show_values(Values values) override {
        shown_ = shared_items<Properties>(values);
        while (rows_.size() <= shown_.size()) add_row();
        for (std::size_t row = 0; row < rows_.size(); ++row) {
            const auto [name, value] = rows_[row];
            const bool used = row < shown_.size();
            name->show_text(used ? to_qt(shown_[row].first) : "");
            value->show_text(used ? to_qt(shown_[row].second) : "");
            name->setPlaceholderText("add a name");
            value->setPlaceholderText("value");
            name->setVisible(row <= shown_.size());
            value->setVisible(row <= shown_.size());
        }
    }

private:
    void add_row() {
        const std::size_t row = rows_.size();
        rows_.push_back(
            {new Line([=, this](const QString& typed) { take_name(row, typed.trimmed().toStdString()); }),
             new Line([=, this](const QString& typed) { take_value(row, typed.toStdString()); })});
        grid_->addWidget(rows_[row].first, static_cast<int>(row), 0);
        grid_->addWidget(rows_[row].second, static_cast<int>(row), 1);
    }

    void take_name(std::size_t row, const std::string& name) {
        if (std::ranges::count(shown_, name, &Properties::value_type::first) > 0) {
            return on_refusal(QString("There is already a property \"%1\".").arg(to_qt(name)));
        }
        Properties edited = shown_;
        (row < edited.size() ? edited[row] : edited.emplace_back()).first = name;
        std::erase_if(edited, [](const auto& property) { return property.first.empty(); });
        on_change(list_change(shown_, edited));
    }

    void take_value(std::size_t row, const std::string& value) {
        if (row >= shown_.size()) return on_refusal("Give the property a name first.");
        Properties edited = shown_;
        edited[row].second = value;
        on_change(list_change(shown_, edited));
    }

    QGridLayout* grid_ = new QGridLayout;
    std::vector<std::pair<Line*, Line*>> rows_;
    Properties shown_;
};

class NoteEditor : public FieldEditor {
public:
    NoteEditor() {
        add(label_);
        label_->setWordWrap(true);
        label_->setTextFormat(Qt::PlainText);
        label_->setTextInteractionFlags(Qt::TextSelectableByMouse);
        label_->setMinimumWidth(40);
    }
    void show_values(Values values) override {
        label_->setText(shared<std::string>(values, to_qt).value_or(kMixed));
    }

private:
    QLabel* label_ = new QLabel;
};

class ButtonEditor : public FieldEditor {
public:
    explicit ButtonEditor(const Field& field) {
        auto* button = new QPushButton(menu_text(field.label));
        add(button);
        connect(button, &QPushButton::clicked, this, [this] { set_all(true); });
    }
    void show_values(Values) override {}
};

class CustomEditor : public FieldEditor {
public:
    explicit CustomEditor(QWidget* widget) {
        if (widget != nullptr) add(widget);
    }
    void show_values(Values) override {}
};

}  // namespace

FieldEditor* FieldEditor::wrap(QWidget* widget) {
    return new CustomEditor(widget);
}

FieldEditor::FieldEditor() {
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(3);
}

FieldEditor* FieldEditor::make(const Field& field, const QString& folder) {
    switch (field.type) {
        case Field::Type::flag:
            return new FlagEditor;
        case Field::Type::number:
            return new NumberEditor(field);
        case Field::Type::text:
        case Field::Type::open_choice:
        case Field::Type::file:
            return new TextEditor(field, folder);
        case Field::Type::paragraph:
            return new ParagraphEditor;
        case Field::Type::choice:
            return new ChoiceEditor(field);
        case Field::Type::vector:
            return new VectorEditor(field);
        case Field::Type::words:
            return new WordsEditor(field);
        case Field::Type::properties:
            return new PropertiesEditor;
        case Field::Type::button:
            return new ButtonEditor(field);
        case Field::Type::custom:
        case Field::Type::note:
            break;
    }
    return new NoteEditor;
}

void FieldEditor::add(QWidget* widget, int stretch) {
    static_cast<QHBoxLayout*>(layout())->addWidget(widget, stretch);
}

void FieldEditor::set_all(const FieldValue& value) {
    on_change([&](const FieldValue&) { return value; });
}

}  // namespace ovenbird::editor
