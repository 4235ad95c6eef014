#include "editor/kinds.h"
#include "editor/shell/application.h"

int main(int argc, char** argv) {
    return ovenbird::editor::run_editor(argc, argv, ovenbird::editor::editor_kinds());
}
