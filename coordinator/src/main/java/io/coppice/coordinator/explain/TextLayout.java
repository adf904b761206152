package io.coppice.coordinator.explain;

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

    static List<String> lines(Entry plan, List<Entry.Property> summary, boolean timing) {
        TextLayout layout = new TextLayout(timing);
        layout.write(plan, "", "");
        summary.forEach(property -> layout.write(property, ""));
        return layout.lines;
    }

    private void write(Entry entry, String indent, String arrow) {
        lines.add(indent + arrow + entry.type() + entry.subject() + actual(entry.actual()));
        String inner = indent + " ".repeat(arrow.length() + 2);
        for (Entry.Part part : entry.parts()) {
            switch (part) {
                case Entry.Property property -> write(property, inner);
                case Entry.Child(var child) -> write(child, inner, ARROW);
            }
        }
    }

    private void write(Entry.Property property, String indent) {
        String value =
                switch (property.value()) {
                    case List<?> items ->
                            items.stream().map(Object::toString).collect(Collectors.joining(", "));
                    case Duration duration -> Entry.millis(duration.toNanos()) + " ms";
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
                                Entry.millis(profile.firstRowNanos()),
                                Entry.millis(profile.endNanos()));
        return " (actual "
                + (timing ? time : "")
                + ("rows=" + profile.rows() / profile.loops())
                + (" loops=" + profile.loops() + ")");
    }
}
