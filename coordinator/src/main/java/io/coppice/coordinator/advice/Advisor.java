package io.coppice.coordinator.advice;

import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.TableStatistics;
import io.coppice.coordinator.advice.Advice.Placement;
import io.coppice.coordinator.ddl.storage.ShardPlacement;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Places the tables that have the tenant column, then the other large ones, and then the small ones around them.
public final class Advisor {
    /// From here on a table is worth spreading for its size alone, and too large to copy to every group.
    private static final long LARGE_ROWS = 100_000;

    /// A table is written too often to be copied if one in so many of its calls writes it, and that is no rare event.
    private static final int CALLS_PER_WRITE = 10;

    private static final int RARE_WRITES = 100;

    private final Evidence evidence;
    private final Map<Long, Advice> placed = new LinkedHashMap<>();

    private Advisor(Evidence evidence) {
        this.evidence = evidence;
    }

    /// One for each table and partition, in the order in which to carry them out.
    ///
    /// @param tenantName null to choose the column
    public static List<Advice> advise(Evidence evidence, @Nullable String tenantName) {
        Optional<TenantColumn> tenant =
                tenantName == null
                        ? TenantColumn.best(evidence)
                        : Optional.of(required(tenantName, evidence));
        return new Advisor(evidence).advise(tenant.orElse(null));
    }

    private static TenantColumn required(String name, Evidence evidence) {
        TenantColumn tenant = TenantColumn.named(name, evidence);
        if (tenant.columns().isEmpty()) {
            throw SqlError.of(
                    SqlState.UNDEFINED_COLUMN,
                    "no table has a column \"%s\" that it could be distributed by",
                    name);
        }
        return tenant;
    }

    private List<Advice> advise(@Nullable TenantColumn tenant) {
        List<Table> bySize =
                evidence.tables().stream()
                        .sorted(
                                Comparator.comparingLong(evidence::rows)
                                        .reversed()
                                        .thenComparing(Table::name))
                        .toList();
        if (tenant != null) {
            bySize.forEach(table -> placeByTenant(table, tenant));
        }
        bySize.stream().filter(table -> isOpen(table) && isLarge(table)).forEach(this::placeLarge);
        List<Table> rest = Lists.filter(bySize, this::isOpen);
        // A copy is of more use with those of the tables that it refers to.
        for (int before = -1; before < placed.size(); ) {
            before = placed.size();
            Lists.filter(rest, this::isOpen).forEach(this::copyIfJoined);
        }
        Lists.filter(rest, this::isOpen).forEach(table -> leave(table, tenant));
        Costs costs = new Costs(evidence, placed);
        return placed.values().stream()
                .sorted(Comparator.comparing(Advice::placement))
                .flatMap(advice -> withPartitions(advice.adding(costs.of(advice))))
                .toList();
    }

    private boolean isOpen(Table table) {
        return !placed.containsKey(table.oid());
    }

    private boolean isLarge(Table table) {
        return evidence.rows(table) >= LARGE_ROWS;
    }

    private void placeByTenant(Table table, TenantColumn tenant) {
        Column column = tenant.columns().get(table.oid());
        if (column != null) {
            distribute(
                    table,
                    column,
                    column.name().equals(tenant.name())
                            ? "It has the tenant column, so the rows of one tenant lie together."
                            : "This column holds what other tables call %s, so the rows of one tenant lie together."
                                    .formatted(tenant.name()));
        }
    }

    private void placeLarge(Table table) {
        List<Column> spreading =
                Lists.filter(table.columns(), column -> spreadsEvenly(table, column));
        String size = "It is large, with about %d rows, and ".formatted(evidence.rows(table));
        for (Column column : spreading) {
            Optional<Table> partner = colocatedPartner(table, column);
            if (partner.isPresent()) {
                distribute(
                        table,
                        column,
                        size
                                + "this column keeps its rows with those of "
                                + partner.get().name()
                                + ".");
                return;
            }
        }
        spreading.stream()
                .max(
                        Comparator.comparingLong(
                                        (Column column) ->
                                                evidence.workload()
                                                        .callsFixing(table.name(), column.name()))
                                .thenComparing(column -> leadsPrimaryKey(table, column))
                                .thenComparingDouble(column -> distinctValues(table, column)))
                .ifPresent(
                        column ->
                                distribute(
                                        table,
                                        column,
                                        size
                                                + (evidence.workload()
                                                                        .callsFixing(
                                                                                table.name(),
                                                                                column.name())
                                                                > 0
                                                        ? "its statements fix this column more often than any other."
                                                        : "this column spreads them evenly.")));
    }

    /// A distributed table that a foreign key, in either direction, joins to this column by its distribution column.
    private Optional<Table> colocatedPartner(Table table, Column column) {
        return placed.values().stream()
                .filter(
                        other ->
                                other.column() != null
                                        && (refers(table, column, other.table(), other.column())
                                                || refers(
                                                        other.table(),
                                                        other.column(),
                                                        table,
                                                        column)))
                .map(Advice::table)
                .findFirst();
    }

    private boolean refers(Table child, Column column, Table parent, Column parentColumn) {
        return Lists.any(
                evidence.references(child),
                key ->
                        key.parent() == parent.oid()
                                && key.equates(column.name(), parentColumn.name()));
    }

    private boolean spreadsEvenly(Table table, Column column) {
        TableStatistics.ColumnStatistics values = evidence.values(table, column).orElse(null);
        return ShardPlacement.canDistributeBy(column.type())
                && values != null
                && values.distinctValues() >= TenantColumn.LEAST_VALUES
                && values.nullFraction() * TenantColumn.LEAST_VALUES <= 1;
    }

    private double distinctValues(Table table, Column column) {
        return evidence.values(table, column)
                .map(values -> (double) values.distinctValues())
                .orElse(0.0);
    }

    private static boolean leadsPrimaryKey(Table table, Column column) {
        return table.primaryKey()
                .filter(key -> key.leadingColumnIds().indexOf(column.id()) == 0)
                .isPresent();
    }

    private void copyIfJoined(Table table) {
        if (isLarge(table) || table.partitioning() != null || isWrittenOften(table)) {
            return;
        }
        Optional<Table> child =
                placed.values().stream()
                        .map(Advice::table)
                        .filter(
                                other ->
                                        Lists.any(
                                                evidence.references(other),
                                                key -> key.parent() == table.oid()))
                        .findFirst();
        if (child.isPresent()) {
            place(
                    table,
                    Placement.REFERENCE,
                    "It is small, and " + child.get().name() + " refers to it.");
        } else if (!placed.isEmpty()
                && evidence.workload().calls(Workload.Use.JOIN, table.name()) > 0
                && distributedParent(table).isEmpty()) {
            place(
                    table,
                    Placement.REFERENCE,
                    "It is small, and statements join it to other tables.");
        }
    }

    private boolean isWrittenOften(Table table) {
        long writes = evidence.workload().calls(Workload.Use.WRITE, table.name());
        return writes > RARE_WRITES
                && writes * CALLS_PER_WRITE
                        > evidence.workload().calls(Workload.Use.ANY, table.name());
    }

    private Optional<Table> distributedParent(Table table) {
        return evidence.references(table).stream()
                .flatMap(key -> Stream.ofNullable(placed.get(key.parent())))
                .filter(parent -> parent.placement() == Placement.DISTRIBUTED)
                .map(Advice::table)
                .findFirst();
    }

    private void leave(Table table, @Nullable TenantColumn tenant) {
        String reason =
                isLarge(table)
                        ? "It is large, but no column would spread its rows evenly."
                        : isWrittenOften(table)
                                ? "It is small, and written too often to be copied to every group."
                                : "It is small, and no shard needs a copy of it.";
        Optional<Table> parent = distributedParent(table);
        if (tenant != null && parent.isPresent()) {
            reason +=
                    " If it grows with %s, add %s to it and ask again."
                            .formatted(parent.get().name(), tenant.name());
        }
        place(table, Placement.UNDISTRIBUTED, reason);
    }

    private void distribute(Table table, Column column, String reason) {
        placed.put(table.oid(), new Advice(table, Placement.DISTRIBUTED, column, reason));
    }

    private void place(Table table, Placement placement, String reason) {
        placed.put(table.oid(), new Advice(table, placement, null, reason));
    }

    private Stream<Advice> withPartitions(Advice top) {
        String reason = "It follows " + top.table().name() + ", of which it is a partition.";
        return evidence.catalog().withPartitions(top.table()).stream()
                .map(
                        table ->
                                table.parent() == null
                                        ? top
                                        : new Advice(table, top.placement(), top.column(), reason));
    }
}
