package io.coppice.planner.explain;

import io.coppice.engine.plan.QueryProfile;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// One node of an explained plan, apart from how it is written.
///
/// @param type the node's kind, which starts its line
/// @param subject the rest of that line
/// @param identity the subject's parts by name, for JSON
/// @param parts properties and children, in the order that they are shown
record ExplainNode(
        String type,
        String subject,
        Map<String, Object> identity,
        QueryProfile.@Nullable NodeProfile actual,
        List<Part> parts) {

    sealed interface Part {}

    /// @param value a string, a number, a list of strings, a duration or [CounterLine]
    record Property(String name, Object value) implements Part {}

    record Child(ExplainNode entry) implements Part {}

    static ExplainNode of(String type) {
        return new ExplainNode(type, "", new LinkedHashMap<>(), null, new ArrayList<>());
    }

    ExplainNode about(String more, String name, Object value) {
        identity.put(name, value);
        return new ExplainNode(type, subject + " " + more, identity, actual, parts);
    }

    ExplainNode measured(QueryProfile.@Nullable NodeProfile profile) {
        return new ExplainNode(type, subject, identity, profile, parts);
    }

    /// Adds a property, unless it is an empty list or an empty string.
    ExplainNode with(String name, Object value) {
        if (!value.equals(List.of()) && !value.equals("")) {
            parts.add(new Property(name, value));
        }
        return this;
    }

    ExplainNode above(ExplainNode child) {
        parts.add(new Child(child));
        return this;
    }

    static String millis(long nanos) {
        return String.format(Locale.ROOT, "%.3f", nanos / 1e6);
    }
}
