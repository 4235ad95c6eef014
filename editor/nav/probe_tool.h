// Two handles and the path that the runtime finds between them. It stays in view under the other tools.
#pragma once

#include <ovenbird/nav_query.h>

#include "editor/nav/tools.h"

namespace ovenbird::editor {

class ProbeTool : public LevelTool {
public:
    enum class Demand : std::uint8_t { reachable, unreachable, no_longer };

    using LevelTool::LevelTool;

    /// Again, after a new bake or a change of option.
    void find_path();
    const nav::PathResult& result() const { return result_; }
    const std::shared_ptr<const Drawing>& drawing() const { return drawing_; }
    /// As an assertion, for the shown agent and the gates as the probe has them.
    void save(Demand demand);
    void clear();

    void paint(QPainter& painter) override;

private:
    QStringList options() const override;
    QString hint() const override;
    void press(const Pointer& pointer) override;
    void drag(const Pointer& pointer) override;

    bool is_closed(const source::Gate& gate) const;
    void draw_path(std::span<const nav::PathPoint> points);

    std::vector<Vec3> ends_;
    std::size_t held_ = 0;
    std::shared_ptr<const nav::LevelBake> bake_;  ///< What the query reads.
    std::size_t profile_ = 0;
    std::optional<nav::Query> query_;
    nav::PathResult result_;
    std::shared_ptr<const Drawing> drawing_;
};

}  // namespace ovenbird::editor
