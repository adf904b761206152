package io.coppice.coordinator.advice;

import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.TableStatistics;
import io.coppice.coordinator.ddl.storage.ShardPlacement;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A column that many tables share, so that its rows can lie together.
///
/// @param columns by the oid of the table: the one of that name, the key that those refer to, or another that refers to it
record TenantColumn(String name, Map<Long, Column> columns) {
    /// With fewer values, the shards cannot be of about one size.
    static final int LEAST_VALUES = 32;

    private static final Pattern KEY_SUFFIX =
            Pattern.compile("(?i:_(uu)?id|_key|_no)$|(?<=[a-z])I[dD]$");

    private record Key(long table, String column) {}

    static TenantColumn named(String name, Evidence evidence) {
        Map<Long, Column> columns = new HashMap<>();
        for (Table table : evidence.tables()) {
            table.findColumn(name).ifPresent(column -> columns.put(table.oid(), column));
        }
        rootOf(name, evidence).ifPresent(root -> addAround(root, evidence, columns));
        columns.values().removeIf(column -> !ShardPlacement.canDistributeBy(column.type()));
        return new TenantColumn(name, columns);
    }

    /// The one that keeps the most tables, rows and statements together, if any is shared.
    static Optional<TenantColumn> best(Evidence evidence) {
        return evidence.tables().stream()
                .flatMap(table -> keyLikeColumns(table, evidence))
                .distinct()
                .sorted()
                .map(name -> named(name, evidence))
                .filter(tenant -> tenant.columns.size() > 1 && tenant.hasManyValues(evidence))
                .map(tenant -> Map.entry(tenant, tenant.score(evidence)))
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey);
    }

    private static Stream<String> keyLikeColumns(Table table, Evidence evidence) {
        return Stream.concat(
                evidence.references(table).stream()
                        .flatMap(key -> key.columns().stream())
                        .filter(name -> !name.equals("id")),
                table.columns().stream()
                        .map(Column::name)
                        .filter(name -> KEY_SUFFIX.matcher(name).find()));
    }

    /// The key that most columns of the name refer to. Without foreign keys, `shop_id` means that of `shop` or `shops`.
    private static Optional<Key> rootOf(String name, Evidence evidence) {
        Map<Key, Long> referred =
                evidence.tables().stream()
                        .flatMap(table -> evidence.references(table).stream())
                        .filter(key -> key.columns().equals(List.of(name)))
                        .collect(
                                Collectors.groupingBy(
                                        key ->
                                                new Key(
                                                        key.parent(),
                                                        key.parentColumns().getFirst()),
                                        Collectors.counting()));
        String stem = KEY_SUFFIX.matcher(name).replaceFirst("");
        Pattern tableName =
                Pattern.compile(
                        Pattern.quote(stem.replaceFirst("y$", "")) + "(|s|es|y|ys|ies)",
                        Pattern.CASE_INSENSITIVE);
        return referred.entrySet().stream()
                .max(
                        Map.Entry.<Key, Long>comparingByValue()
                                .thenComparingLong(entry -> -entry.getKey().table()))
                .map(Map.Entry::getKey)
                .or(
                        () ->
                                evidence.tables().stream()
                                        .filter(table -> tableName.matcher(table.name()).matches())
                                        .flatMap(table -> soleKeyOf(table).stream())
                                        .findFirst());
    }

    private static Optional<Key> soleKeyOf(Table table) {
        return table.primaryKey()
                .filter(key -> key.keys().size() == 1)
                .map(
                        key ->
                                new Key(
                                        table.oid(),
                                        table.column(key.leadingColumnIds().getFirst()).name()));
    }

    private static void addAround(Key root, Evidence evidence, Map<Long, Column> columns) {
        for (Table table : evidence.tables()) {
            List<String> referring =
                    evidence.references(table).stream()
                            .filter(
                                    key ->
                                            key.parent() == root.table()
                                                    && key.parentColumns()
                                                            .equals(List.of(root.column())))
                            .map(key -> key.columns().getFirst())
                            .toList();
            if (table.oid() == root.table()) {
                columns.put(table.oid(), table.findColumn(root.column()).orElseThrow());
            } else if (referring.size() == 1) {
                table.findColumn(referring.getFirst())
                        .filter(Column::notNull)
                        .ifPresent(column -> columns.putIfAbsent(table.oid(), column));
            }
        }
    }

    /// An empty database gives no sign against it.
    private boolean hasManyValues(Evidence evidence) {
        Table largest =
                columns.keySet().stream()
                        .map(evidence.catalog()::table)
                        .max(Comparator.comparingLong(evidence::rows).thenComparingLong(Table::oid))
                        .orElseThrow();
        TableStatistics.ColumnStatistics values = valuesIn(largest, evidence);
        return values == null
                || evidence.rows(largest) < LEAST_VALUES * LEAST_VALUES
                || values.distinctValues() >= LEAST_VALUES;
    }

    /// The shares of all tables, rows and calls that it covers. Nulls all go to one shard, and so do not count.
    private double score(Evidence evidence) {
        double allRows = 1;
        double allCalls = 1;
        double tables = 0;
        double rows = 0;
        double calls = 0;
        for (Table table : evidence.tables()) {
            allRows += evidence.rows(table);
            allCalls += evidence.workload().calls(Workload.Use.ANY, table.name());
            Column column = columns.get(table.oid());
            if (column != null) {
                TableStatistics.ColumnStatistics values = valuesIn(table, evidence);
                tables += column.notNull() ? 1 : 0.5;
                rows += evidence.rows(table) * (values == null ? 1 : 1 - values.nullFraction());
                calls += evidence.workload().callsFixing(table.name(), column.name());
            }
        }
        return tables / evidence.tables().size() + rows / allRows + calls / allCalls;
    }

    private TableStatistics.@Nullable ColumnStatistics valuesIn(Table table, Evidence evidence) {
        Column column = columns.get(table.oid());
        return column == null ? null : evidence.values(table, column).orElse(null);
    }
}
