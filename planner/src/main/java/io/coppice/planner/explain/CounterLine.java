package io.coppice.planner.explain;

import io.coppice.engine.plan.QueryProfile;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;

/// Named figures that share a line, such as `total=8 read=2`, perhaps with a breakdown of the last.
record CounterLine(Map<String, Long> figures, Map<String, Long> breakdown) {
    static CounterLine of(String name, long figure) {
        return new CounterLine(new LinkedHashMap<>(), new LinkedHashMap<>()).and(name, figure);
    }

    static CounterLine ofChunks(QueryProfile.ScanProfile scan) {
        return of("total", scan.chunks())
                .and("read", scan.read())
                .and("answered", scan.answered())
                .and("skipped", scan.chunks() - scan.read() - scan.answered());
    }

    CounterLine and(String name, long figure) {
        figures.put(name, figure);
        return this;
    }

    CounterLine ofWhich(String name, long figure) {
        breakdown.put(name, figure);
        return this;
    }

    @Override
    public String toString() {
        return join(figures) + (breakdown.isEmpty() ? "" : " (" + join(breakdown) + ")");
    }

    private static String join(Map<String, Long> named) {
        return named.entrySet().stream().map(Object::toString).collect(Collectors.joining(" "));
    }
}
