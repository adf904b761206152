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

    private final Map<String, Definition> bySource;

    private final List<Definition> transients;

    public SystemRelations(List<Definition> definitions) {
        this(new LinkedHashMap<>(), List.of());
        definitions.forEach(definition -> bySource.put(definition.source(), definition));
    }

    private SystemRelations(Map<String, Definition> bySource, List<Definition> transients) {
        this.bySource = bySource;
        this.transients = transients;
    }

    /// With rows that a statement can name as if its WITH defined them, such as a trigger's transition tables.
    ///
    /// @param rows each has the schema and the oid of what decides its columns
    public SystemRelations withTransients(List<Definition> rows) {
        return new SystemRelations(bySource, rows);
    }

    public List<Definition> transients() {
        return transients;
    }

    /// A statement's text with all else that these add to its meaning.
    public String qualify(String text) {
        StringBuilder key = new StringBuilder();
        transients.forEach(
                each -> key.append(each.source()).append('\0').append(each.oid()).append('\0'));
        return transients.isEmpty() ? text : key + text;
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
