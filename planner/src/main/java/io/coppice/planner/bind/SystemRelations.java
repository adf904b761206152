package io.coppice.planner.bind;

import io.coppice.catalog.model.Column;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/// The relations whose rows the session makes up: those of `pg_catalog`, `information_schema` and `coppice`.
public final class SystemRelations {
    public static final SystemRelations NONE = new SystemRelations(List.of());

    /// A plan reads it as `PlanNode.SessionRows(source, ...)`, always with all its columns.
    public record Definition(String schema, String name, long oid, List<Column> columns) {
        public String source() {
            return sourceOf(schema, name);
        }
    }

    private final Map<String, Definition> bySource = new LinkedHashMap<>();

    public SystemRelations(List<Definition> definitions) {
        definitions.forEach(definition -> bySource.put(definition.source(), definition));
    }

    public static String sourceOf(String schema, String name) {
        return schema + "." + name;
    }

    public Optional<Definition> find(String schema, String name) {
        return Optional.ofNullable(bySource.get(sourceOf(schema, name)));
    }

    public Stream<Definition> all() {
        return bySource.values().stream();
    }
}
