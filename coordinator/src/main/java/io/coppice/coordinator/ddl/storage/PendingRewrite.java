package io.coppice.coordinator.ddl.storage;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Table;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.engine.collect.Lists;
import io.coppice.sql.ast.Expression;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// What the actions of one statement want done to a table's rows. Until [#run] the shards hear nothing of
/// the new definition, so no statement may be run meanwhile.
public final class PendingRewrite {
    private final DdlContext context;
    private final long oid;
    private final Map<Long, Table> originals = new HashMap<>();
    private final Map<String, Expression> converted = new HashMap<>();
    private final Set<String> computed = new HashSet<>();
    private final Set<String> retyped = new HashSet<>();
    private final Set<String> suspect = new LinkedHashSet<>();

    public PendingRewrite(DdlContext context, long oid) {
        this.context = context;
        this.oid = oid;
        context.family(oid).forEach(table -> originals.put(table.oid(), table));
    }

    /// The table as the statement found it, which is what USING reads.
    public Table original() {
        return requireNonNull(originals.get(oid));
    }

    /// Notes that a column has another type. Returns false if that has been noted already.
    public boolean retype(String column) {
        return retyped.add(column);
    }

    public boolean changesTypes() {
        return !retyped.isEmpty();
    }

    /// Gives a column the value of an expression over the original row.
    public void convert(String column, Expression value) {
        converted.put(column, value);
        verify(column);
    }

    /// Gives a column its default or its generated value.
    public void compute(String column) {
        computed.add(column);
        verify(column);
    }

    /// Has the constraints on a column checked against its new values.
    public void verify(String column) {
        suspect.add(column);
    }

    public void run() {
        if (!converted.isEmpty() || !computed.isEmpty()) {
            new TableRewriter(context)
                    .rewrite(
                            Lists.map(context.family(oid), PendingRewrite::fullyStored),
                            table -> requireNonNull(originals.get(table.oid())),
                            this::valueOf);
        }
        for (String name : suspect) {
            for (Table table : context.family(oid)) {
                new RowChecks(context).verifyColumn(table, table.findColumn(name).orElseThrow());
            }
        }
    }

    /// Once rewritten, no row is older than any of its columns.
    private static Table fullyStored(Table table) {
        return table.annotated(
                draft -> draft.columns.replaceAll(column -> column.withType(column.type(), null)));
    }

    private @Nullable Expression valueOf(Table original, Column column) {
        if (computed.contains(column.name()) || original.positionOf(column.id()) < 0) {
            return null;
        }
        return converted.getOrDefault(column.name(), TableRewriter.valueOf(column));
    }
}
