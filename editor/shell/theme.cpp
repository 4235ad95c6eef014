#include "editor/shell/theme.h"

#include <QApplication>
#include <QFile>
#include <QIconEngine>
#include <QPainter>
#include <QPixmapCache>
#include <QProxyStyle>
#include <QStyleOption>
#include <QSvgRenderer>
#include <QToolTip>

namespace ovenbird::editor {
namespace {

const Theme kDark{.dark = true,
                  .window = 0x23262b,
                  .panel = 0x2a2e34,
                  .input = 0x1d2024,
                  .raised = 0x383d45,
                  .border = 0x41464f,
                  .canvas = 0x1a1c20,
                  .grid = 0x30343b,
                  .text = 0xdde1e6,
                  .faint_text = 0x949ca8,
                  .accent = 0xf0963c,
                  .good = 0x62c58a,
                  .warning = 0xe9c04c,
                  .error = 0xf26d6d};
const Theme kLight{.dark = false,
                   .window = 0xeceef1,
                   .panel = 0xf8f9fa,
                   .input = 0xffffff,
                   .raised = 0xffffff,
                   .border = 0xc9ced6,
                   .canvas = 0xe2e6ec,
                   .grid = 0xcdd2da,
                   .text = 0x23272e,
                   .faint_text = 0x68707c,
                   .accent = 0xcf6a0c,
                   .good = 0x23874d,
                   .warning = 0xa87900,
                   .error = 0xcc3636};
const Theme* current_theme = &kDark;

constexpr const char* kStyleSheet = R"(
QMainWindow::separator { background: @border; width: 1px; height: 1px; }
QMenuBar { background: @window; border-bottom: 1px solid @border; }
QMenuBar::item { padding: 5px 9px; }
QMenuBar::item:selected { background: @hover; }
QToolBar { background: @window; border: none; padding: 3px; spacing: 2px; }
QToolBar::separator { background: @border; width: 1px; height: 1px; margin: 4px 5px; }
QToolButton { border: 1px solid transparent; border-radius: 4px; padding: 3px; }
QToolButton:hover { background: @hover; }
QToolButton:checked, QToolButton:pressed { background: @selected; border-color: @accent; }
QToolButton#qt_toolbar_ext_button { padding: 0; }
QTabWidget::pane { border: none; }
QTabBar { background: @input; }
QTabBar::tab { background: @input; color: @faint; padding: 6px 10px; border-top: 2px solid transparent; }
QTabBar::tab:selected { background: @window; color: @text; border-top-color: @accent; }
QDockWidget::title { background: @window; padding: 6px 8px; }
QTreeView, QListView { background: @panel; border: none; outline: none; }
QTreeView::item, QListView::item { padding: 2px; }
QHeaderView::section { background: @panel; color: @faint; border: none; border-bottom: 1px solid @border;
                       padding: 3px 6px; }
QLineEdit, QPlainTextEdit { background: @input; border: 1px solid @border; border-radius: 3px; padding: 2px; }
QLineEdit:focus, QPlainTextEdit:focus { border-color: @accent; }
QStatusBar { background: @window; border-top: 1px solid @border; color: @faint; }
QStatusBar::item { border: none; }
QProgressBar { background: @input; border: none; border-radius: 2px; max-height: 5px; }
QProgressBar::chunk { background: @accent; border-radius: 2px; }
QScrollBar { background: @panel; }
QScrollBar:vertical { width: 11px; }
QScrollBar:horizontal { height: 11px; }
QScrollBar::handle { background: @border; border-radius: 3px; margin: 2px; min-width: 7px; min-height: 7px; }
QScrollBar::handle:vertical { min-height: 28px; }
QScrollBar::add-line, QScrollBar::sub-line, QScrollBar::add-page, QScrollBar::sub-page { background: none;
                                                                                         border: none; }
QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
QScrollArea { border: none; }
#panel { background: @panel; }
#faint { color: @faint; }
#title { font-size: 26px; font-weight: bold; }
#heading { color: @faint; font-weight: bold; padding-top: 6px; qproperty-indent: 0; }
#banner { background: @banner; border-bottom: 1px solid @border; }
#popup { background: @panel; border: 1px solid @border; }
QPushButton#card { background: @panel; border: 1px solid @border; border-radius: 6px; }
QPushButton#card:hover, QPushButton#card:focus { border-color: @accent; }
)";

class ThemedIcon : public QIconEngine {
public:
    explicit ThemedIcon(QString name) : name_(std::move(name)) {}

    QIconEngine* clone() const override { return new ThemedIcon(name_); }

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State state) override {
        painter->drawPixmap(rect, pixmap(rect.size() * painter->device()->devicePixelRatioF(), mode, state));
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State) override {
        const QString key =
            QString("icon:%1:%2:%3:%4").arg(name_).arg(size.width()).arg(int{mode}).arg(int{theme().dark});
        QPixmap result;
        if (size.isEmpty() || QPixmapCache::find(key, &result)) return result;
        QFile file(":/icons/" + name_ + ".svg");
        if (!file.open(QIODevice::ReadOnly)) qWarning("There is no icon named %s", qPrintable(name_));
        result = QPixmap(size);
        result.fill(Qt::transparent);
        QPainter painter(&result);
        painter.setOpacity(mode == QIcon::Disabled ? 0.35 : 1.0);
        QSvgRenderer(file.readAll().replace("currentColor", theme().text.name().toLatin1())).render(&painter);
        painter.end();
        QPixmapCache::insert(key, result);
        return result;
    }

private:
    QString name_;
};

/// Fusion, with our icons in place of its bitmaps.
class Style : public QProxyStyle {
public:
    Style() : QProxyStyle("Fusion") {}

    QIcon standardIcon(StandardPixmap which, const QStyleOption* option,
                       const QWidget* widget) const override {
        switch (which) {
            case SP_TitleBarCloseButton:
            case SP_DockWidgetCloseButton:
            case SP_LineEditClearButton:
                return icon("close");
            case SP_TitleBarNormalButton:
                return icon("float");
            case SP_ToolBarHorizontalExtensionButton:
                return icon("more");
            case SP_ArrowBack:
                return icon("undo");
            case SP_ArrowForward:
                return icon("redo");
            case SP_FileDialogToParent:
                return icon("up");
            case SP_FileDialogNewFolder:
                return icon("add");
            case SP_FileDialogListView:
                return icon("file");
            case SP_FileDialogDetailedView:
                return icon("settings");
            case SP_ComputerIcon:
            case SP_DirHomeIcon:
            case SP_DirIcon:
                return icon("folder");
            case SP_FileIcon:
                return icon("file");
            case SP_MessageBoxCritical:
                return icon("error");
            case SP_MessageBoxWarning:
                return icon("warning");
            case SP_MessageBoxInformation:
            case SP_MessageBoxQuestion:
                return icon("note");
            default:
                return QProxyStyle::standardIcon(which, option, widget);
        }
    }

    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override {
        if (element != PE_PanelButtonCommand && element != PE_IndicatorCheckBox) {
            return QProxyStyle::drawPrimitive(element, option, painter, widget);
        }
        const auto has = [option](State state) { return option->state.testFlags(state); };
        const auto* button = qstyleoption_cast<const QStyleOptionButton*>(option);
        const bool is_default =
            button != nullptr && button->features.testFlag(QStyleOptionButton::DefaultButton);
        const bool is_box = element == PE_IndicatorCheckBox;
        const QColor outline = is_box ? theme().faint_text : theme().border;
        const float shade = has(State_Sunken) ? 0.15F : has(State_MouseOver | State_Enabled) ? 0.07F : 0;
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        painter->setPen(is_default || has(State_HasFocus | State_KeyboardFocusChange) ? theme().accent
                                                                                      : outline);
        painter->setBrush(blend(is_box ? theme().input : theme().raised, theme().text, shade));
        painter->drawRoundedRect(QRectF(option->rect).adjusted(0.5, 0.5, -0.5, -0.5), 3, 3);
        if (is_box && has(State_On)) icon("check").paint(painter, option->rect);
        if (is_box && has(State_NoChange)) painter->fillRect(option->rect.adjusted(4, 4, -4, -4), outline);
        painter->restore();
    }

    int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                  QStyleHintReturn* result) const override {
        if (hint == SH_DialogButtonBox_ButtonsHaveIcons || hint == SH_EtchDisabledText) return 0;
        return QProxyStyle::styleHint(hint, option, widget, result);
    }
};

QPalette palette_of(const Theme& colours, const QColor& selected) {
    QPalette palette(colours.raised, colours.window);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText,
                            QPalette::HighlightedText}) {
        palette.setColor(role, colours.text);
        palette.setColor(QPalette::Disabled, role, blend(colours.window, colours.text, 0.4F));
    }
    palette.setColor(QPalette::Base, colours.input);
    palette.setColor(QPalette::AlternateBase, colours.panel);
    palette.setColor(QPalette::ToolTipBase, colours.raised);
    palette.setColor(QPalette::PlaceholderText, colours.faint_text);
    palette.setColor(QPalette::Highlight, selected);
    palette.setColor(QPalette::Link, colours.accent);
    return palette;
}

}  // namespace

const Theme& theme() {
    return *current_theme;
}

void apply_theme(bool dark) {
    static const bool kStyleIsSet = (QApplication::setStyle(new Style), true);
    Q_UNUSED(kStyleIsSet)
    current_theme = dark ? &kDark : &kLight;
    const Theme& colours = theme();
    const QColor selected = blend(colours.panel, colours.accent, 0.3F);
    QApplication::setPalette(palette_of(colours, selected));
    QToolTip::setPalette(QApplication::palette());
    const std::pair<const char*, QColor> names[] = {
        {"@window", colours.window},
        {"@panel", colours.panel},
        {"@input", colours.input},
        {"@border", colours.border},
        {"@text", colours.text},
        {"@faint", colours.faint_text},
        {"@accent", colours.accent},
        {"@selected", selected},
        {"@hover", blend(colours.window, colours.text, 0.1F)},
        {"@banner", blend(colours.window, colours.warning, 0.25F)}};
    QString sheet = kStyleSheet;
    for (const auto& [name, colour] : names) sheet.replace(name, colour.name());
    qApp->setStyleSheet(sheet);
}

QIcon icon(const QString& name) {
    return name.isEmpty() ? QIcon() : QIcon(new ThemedIcon(name));
}

QColor axis_colour(std::size_t axis) {
    constexpr QRgb kColours[] = {0xe8554e, 0x6dbf47, 0x4a8ff0};
    return kColours[axis];
}

QColor blend(const QColor& from, const QColor& to, float share) {
    const auto mix = [share](float a, float b) { return a + (b - a) * share; };
    return QColor::fromRgbF(mix(from.redF(), to.redF()), mix(from.greenF(), to.greenF()),
                            mix(from.blueF(), to.blueF()));
}

}  // namespace ovenbird::editor
