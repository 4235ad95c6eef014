// A document's view that is built round a viewport, with the actions that all such views share.
#pragma once

#include "editor/shell/document_view.h"
#include "editor/viewport/viewport.h"

namespace ovenbird::editor {

class ViewportView : public DocumentView {
public:
    /// The viewport starts as the content. A view may place it elsewhere.
    ViewportView();

    Viewport& viewport() const { return *viewport_; }

protected:
    /// Adds snapping, the top view and the height cut to the View menu and to the end of the tool bar.
    void add_viewport_actions();
    /// An action that is on or off.
    QAction* add_switch(const QString& menu, const ActionSpec& spec, bool on, std::function<void(bool)> set);

private:
    Viewport* viewport_;
};

}  // namespace ovenbird::editor
