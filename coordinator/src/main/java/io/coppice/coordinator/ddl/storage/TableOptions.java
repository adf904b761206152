package io.coppice.coordinator.ddl.storage;

import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.TableDraft;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.Keywords;
import io.coppice.engine.types.TextFormat;
import io.coppice.sql.ast.Option;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// The parameters of WITH (...) on a table.
public record TableOptions(DdlContext context) {
    private static final String SORT_BY = "sort_by";

    /// PostgreSQL's hints about its heap. They never change an answer, and are kept for dumps.
    private static final Pattern HEAP_HINT =
            Pattern.compile(
                    "fillfactor|parallel_workers|toast_tuple_target|(toast\\.)?(vacuum_\\w+|autovacuum_\\w+|log_autovacuum_min_duration)");

    public void set(long table, List<Option> options, boolean only) {
        for (Option option : options) {
            String value = option.values().isEmpty() ? "true" : String.join(", ", option.values());
            if (option.name().equals("oids")) {
                requireNoOids(value);
            } else {
                change(table, option, value, only);
            }
        }
    }

    private static void requireNoOids(String value) {
        if (TextFormat.parseBoolean(value).orElse(true)) {
            throw SqlError.of(
                    SqlState.FEATURE_NOT_SUPPORTED, "tables declared WITH OIDS are not supported");
        }
    }

    public void reset(long table, List<Option> options, boolean only) {
        options.forEach(option -> change(table, option, null, only));
    }

    private void change(long oid, Option option, @Nullable String value, boolean only) {
        if (TimeOptions.has(option.name())) {
            new TimeOptions(context).change(oid, option.name(), value);
            return;
        }
        boolean sorts = option.name().equals(SORT_BY);
        if (!sorts && !HEAP_HINT.matcher(option.name()).matches()) {
            throw unrecognized(option);
        }
        if (!sorts && value != null && context.table(oid).partitioning() != null) {
            throw SqlError.of(
                            SqlState.WRONG_OBJECT_TYPE,
                            "cannot specify storage parameters for a partitioned table")
                    .hint("Specify storage parameters for its leaf partitions instead.");
        }
        for (Table table : context.family(oid, only || !sorts)) {
            context.edit(
                    table.oid(),
                    draft -> {
                        draft.options.compute(option.name(), (_, _) -> value);
                        if (sorts) {
                            draft.sortBy = value == null ? List.of() : sortColumns(table, value);
                        }
                    });
        }
    }

    public static SqlError unrecognized(Option option) {
        return SqlError.of(
                SqlState.INVALID_PARAMETER_VALUE, "unrecognized parameter \"%s\"", option.name());
    }

    /// Makes `sort_by` name the columns as they are called now.
    public static void refresh(TableDraft draft) {
        Map<Integer, String> names =
                draft.columns.stream()
                        .collect(
                                Collectors.toMap(
                                        Column::id,
                                        column -> Keywords.quoteIfNeeded(column.name())));
        draft.sortBy = draft.sortBy.stream().filter(names::containsKey).toList();
        draft.options.compute(
                SORT_BY,
                (_, _) ->
                        draft.sortBy.isEmpty()
                                ? null
                                : draft.sortBy.stream()
                                        .map(names::get)
                                        .collect(Collectors.joining(", ")));
    }

    private static List<Integer> sortColumns(Table table, String list) {
        List<Integer> ids = new ArrayList<>();
        for (String item : list.split(",(?=(?:[^\"]*+\"[^\"]*+\")*+[^\"]*+$)", -1)) {
            String text = item.strip();
            String name =
                    text.length() > 1 && text.startsWith("\"") && text.endsWith("\"")
                            ? text.substring(1, text.length() - 1).replace("\"\"", "\"")
                            : text.toLowerCase(Locale.ROOT);
            Column column = table.findColumn(name).orElseThrow(() -> unknownSortColumn(name));
            IndexRules.requireOrdered(column.type());
            ids.add(column.id());
        }
        return ids.stream().distinct().toList();
    }

    private static SqlError unknownSortColumn(String name) {
        return SqlError.of(
                        SqlState.UNDEFINED_COLUMN,
                        "column \"%s\" named in sort_by does not exist",
                        name)
                .hint("List column names with commas between them. The order is always ascending.");
    }
}
