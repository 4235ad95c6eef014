// What each kind offers to the shell. editor/kinds.cpp holds the table.
#pragma once

#include <memory>
#include <string_view>

namespace ovenbird::editor {

class Document;
class DocumentView;

struct EditorKind {
    const char* noun;         ///< "Level", as in "New Level".
    const char* description;  ///< A sentence for the welcome page.
    const char* icon;
    std::string_view suffix;  ///< ".level.json"
    std::unique_ptr<Document> (*make_document)();
    /// Gets a document that `make_document` made, already read. The document outlives the view.
    std::unique_ptr<DocumentView> (*make_view)(Document& document);
};

}  // namespace ovenbird::editor
