package io.coppice.catalog.model;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.stored.Stored;
import io.coppice.engine.types.TextFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// A stored query. `sql`, `searchPath` and `uses` are what format 1 had in place of `query`, and only its
/// migration reads them.
///
/// @param rule the oid that `pg_rewrite` gives the query
/// @param options as they were written
@Stored(
        tag = "View",
        fields = "oid schema name columns sql searchPath uses query rule rowType options triggers")
public record View(
        long oid,
        long schema,
        String name,
        List<Column> columns,
        @Nullable String sql,
        @Nullable List<String> searchPath,
        @Nullable List<Use> uses,
        Definition query,
        long rule,
        @Nullable RowTypeOids rowType,
        Map<String, String> options,
        List<Trigger> triggers)
        implements Entry, TypedRelation {
    public static final String CHECK_OPTION = "check_option";
    public static final String SECURITY_BARRIER = "security_barrier";
    public static final String SECURITY_INVOKER = "security_invoker";

    /// Whose conditions a row that is written through a view must meet.
    public enum CheckOption {
        NONE,
        /// The view's own.
        LOCAL,
        /// Those of the views that it reads too.
        CASCADED
    }

    public View {
        options = Objects.requireNonNullElse(options, Map.of());
        triggers = Objects.requireNonNullElse(triggers, List.of());
    }

    /// A relation that a query of format 1 reads, as it was named when the view was made.
    ///
    /// @param columnNames by id, all the columns that it had
    @Stored(fields = "relation schema name columnNames columnsRead")
    public record Use(
            long relation,
            long schema,
            String name,
            Map<Integer, String> columnNames,
            List<Integer> columnsRead) {}

    public View(
            long oid,
            long schema,
            String name,
            List<Column> columns,
            Definition query,
            long rule,
            @Nullable RowTypeOids rowType) {
        this(
                oid, schema, name, columns, null, null, null, query, rule, rowType, Map.of(),
                List.of());
    }

    /// Whether it is of format 1, and has no `query` yet.
    public boolean isText() {
        return query == null;
    }

    List<ObjectAddress> references() {
        return isText()
                ? Lists.map(requireNonNull(uses), use -> ObjectAddress.of(use.relation()))
                : query.references();
    }

    @Override
    public String noun() {
        return "view";
    }

    public View moved(long otherSchema, String otherName) {
        return new View(
                oid,
                otherSchema,
                otherName,
                columns,
                sql,
                searchPath,
                uses,
                query,
                rule,
                rowType,
                options,
                triggers);
    }

    public View with(List<Column> otherColumns, Definition otherQuery) {
        return new View(
                oid,
                schema,
                name,
                otherColumns,
                sql,
                searchPath,
                uses,
                otherQuery,
                rule,
                rowType,
                options,
                triggers);
    }

    public View withColumn(int id, UnaryOperator<Column> change) {
        return with(
                Lists.map(columns, column -> column.id() == id ? change.apply(column) : column),
                query);
    }

    public View withOptions(Map<String, String> other) {
        return new View(
                oid,
                schema,
                name,
                columns,
                sql,
                searchPath,
                uses,
                query,
                rule,
                rowType,
                other,
                triggers);
    }

    public View withTriggers(List<Trigger> other) {
        return new View(
                oid,
                schema,
                name,
                columns,
                sql,
                searchPath,
                uses,
                query,
                rule,
                rowType,
                options,
                other);
    }

    /// The view as its triggers see it: a table with its oid, its columns and its row type, whose rows lie nowhere.
    public Table asTable() {
        return Table.empty(oid, schema, name, 0, 0)
                .annotated(
                        draft -> {
                            columns.forEach(draft::add);
                            draft.rowType = rowType;
                            draft.triggers.addAll(triggers);
                        });
    }

    public boolean hasInsteadOf(Trigger.Event event) {
        return Lists.any(triggers, each -> each.forEachRow() && each.events().contains(event));
    }

    public CheckOption checkOption() {
        return CheckOption.valueOf(
                options.getOrDefault(CHECK_OPTION, "none").toUpperCase(Locale.ROOT));
    }

    /// Whether a query's own conditions must wait for the view's, lest they learn of other rows.
    public boolean isBarrier() {
        return isOn(SECURITY_BARRIER);
    }

    /// Whether the statement's role, and not the view's owner, needs the privileges on what it reads.
    public boolean readsAsInvoker() {
        return isOn(SECURITY_INVOKER);
    }

    private boolean isOn(String option) {
        return TextFormat.parseBoolean(options.getOrDefault(option, "off")).orElseThrow();
    }
}
