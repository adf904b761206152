package io.coppice.planner.explain;

import io.coppice.engine.plan.QueryProfile;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// Writes entries as PostgreSQL's indented text.
final class TextLayout {
    private static final String ARROW = "->  ";

    private final boolean timing;
    private final List<String> lines = new ArrayList<>();

    private TextLayout(boolean timing) {
        this.timing = timing;
    }

    static List<String> lines(
            ExplainNode plan, List<ExplainNode.Property> summary, boolean timing) {
        TextLayout layout = new TextLayout(timing);
        layout.write(plan, "", "");
        summary.forEach(property -> layout.write(property, ""));
        return layout.lines;
    }

    private void write(ExplainNode entry, String indent, String arrow) {
        lines.add(indent + arrow + entry.type() + entry.subject() + actual(entry.actual()));
        String inner = indent + " ".repeat(arrow.length() + 2);
        for (ExplainNode.Part part : entry.parts()) {
            switch (part) {
                case ExplainNode.Property property -> write(property, inner);
                case ExplainNode.Child(var child) -> write(child, inner, ARROW);
            }
        }
    }

    private void write(ExplainNode.Property property, String indent) {
        String value =
                switch (property.value()) {
                    case List<?> items ->
                            items.stream().map(Object::toString).collect(Collectors.joining(", "));
                    case Duration duration -> ExplainNode.millis(duration.toNanos()) + " ms";
                    case Object other -> other.toString();
                };
        lines.add(indent + property.name() + ": " + value);
    }

    private String actual(QueryProfile.@Nullable NodeProfile profile) {
        if (profile == null) {
            return "";
        }
        if (profile.loops() == 0) {
            return " (never executed)";
        }
        String time =
                "time=%s..%s "
                        .formatted(
                                ExplainNode.millis(profile.firstRowNanos()),
                                ExplainNode.millis(profile.endNanos()));
        return " (actual "
                + (timing ? time : "")
                + ("rows=" + profile.rows() / profile.loops())
                + (" loops=" + profile.loops() + ")");
    }
}
