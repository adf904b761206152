package io.coppice.planner.explain;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.coppice.engine.plan.QueryProfile;
import java.time.Duration;
import java.util.List;

/// Writes entries as the JSON document of `EXPLAIN (FORMAT JSON)`.
final class JsonLayout {
    private static final ObjectMapper MAPPER = new ObjectMapper();

    private JsonLayout() {}

    static String document(ExplainNode plan, List<ExplainNode.Property> summary, boolean timing) {
        ArrayNode document = MAPPER.createArrayNode();
        ObjectNode statement = document.addObject();
        write(plan, statement.putObject("Plan"), timing);
        summary.forEach(property -> write(property, statement));
        return document.toPrettyString();
    }

    private static void write(ExplainNode entry, ObjectNode out, boolean timing) {
        out.put("Node Type", entry.type());
        entry.identity()
                .forEach((name, value) -> write(new ExplainNode.Property(name, value), out));
        QueryProfile.NodeProfile actual = entry.actual();
        if (actual != null) {
            if (timing) {
                out.put("Actual Startup Time", millis(actual.firstRowNanos()));
                out.put("Actual Total Time", millis(actual.endNanos()));
            }
            out.put("Actual Rows", actual.rows() / Math.max(1, actual.loops()));
            out.put("Actual Loops", actual.loops());
        }
        for (ExplainNode.Part part : entry.parts()) {
            switch (part) {
                case ExplainNode.Property property -> write(property, out);
                case ExplainNode.Child(var child) ->
                        write(child, out.withArrayProperty("Plans").addObject(), timing);
            }
        }
    }

    private static void write(ExplainNode.Property property, ObjectNode out) {
        switch (property.value()) {
            case Duration duration -> out.put(property.name(), millis(duration.toNanos()));
            case CounterLine(var figures, var breakdown) -> {
                ObjectNode counts = out.putObject(property.name());
                figures.forEach(counts::put);
                breakdown.forEach(counts::put);
            }
            case Object plain -> out.set(property.name(), MAPPER.valueToTree(plain));
        }
    }

    private static double millis(long nanos) {
        return Math.round(nanos / 1e3) / 1e3;
    }
}
