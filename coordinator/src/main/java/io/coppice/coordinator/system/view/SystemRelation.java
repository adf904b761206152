package io.coppice.coordinator.system.view;

import io.coppice.catalog.model.Column;
import io.coppice.coordinator.system.SessionView;
import io.coppice.coordinator.system.describe.SystemSchema;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.Representation;
import io.coppice.engine.types.SqlArray;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeNames;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchBuilder;
import io.coppice.planner.bind.SystemRelations;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A relation whose rows are made up when it is read, one for each `T` that the session can see.
///
/// Columns are declared as `name type`. Their values may be plain Java: strings, characters, any
/// integers, lists for arrays, and optionals.
final class SystemRelation<T> {
    private final SystemSchema schema;
    private final String name;
    private final long oid;
    private final Function<SessionView, Stream<T>> items;
    private final List<Column> columns = new ArrayList<>();
    private final List<SystemRelation<?>> additions = new ArrayList<>();
    private final List<BiFunction<SessionView, T, @Nullable Object>> values = new ArrayList<>();

    SystemRelation(
            SystemSchema schema, String name, long oid, Function<SessionView, Stream<T>> items) {
        this.schema = schema;
        this.name = name;
        this.oid = oid;
        this.items = items;
    }

    /// A relation of `pg_catalog`.
    static <T> SystemRelation<T> of(String name, long oid, Function<SessionView, Stream<T>> items) {
        return new SystemRelation<>(SystemSchema.PG_CATALOG, name, oid, items);
    }

    /// A catalog of things that Coppice does not have.
    static SystemRelation<Object> empty(String name, long oid, String declarations) {
        return of(name, oid, _ -> Stream.empty()).nulls(declarations);
    }

    SystemRelation<T> column(String declarations, Function<T, @Nullable Object> value) {
        return lookup(declarations, (_, item) -> value.apply(item));
    }

    SystemRelation<T> constant(String declarations, Object value) {
        return column(declarations, _ -> value);
    }

    SystemRelation<T> nulls(String declarations) {
        return column(declarations, _ -> null);
    }

    /// Columns whose value needs more than the item.
    SystemRelation<T> lookup(
            String declarations, BiFunction<SessionView, T, @Nullable Object> value) {
        for (String declaration : declarations.split(",\\s+", -1)) {
            String[] parts = declaration.strip().split(" ", 2);
            columns.add(
                    Column.of(
                            columns.size() + 1,
                            parts[0],
                            TypeNames.byName(parts[1].replaceFirst("(.*)\\[]", "_$1"))
                                    .orElseThrow()));
            values.add(value);
        }
        return this;
    }

    /// Adds the rows of another kind of item. `more` declares the columns that are not null for those, in any order.
    <U> SystemRelation<T> plus(
            Function<SessionView, Stream<U>> others, UnaryOperator<SystemRelation<U>> more) {
        additions.add(more.apply(new SystemRelation<>(schema, name, oid, others)));
        return this;
    }

    SystemSchema schema() {
        return schema;
    }

    String name() {
        return name;
    }

    long oid() {
        return oid;
    }

    List<Column> columns() {
        return columns;
    }

    Batch read(SessionView view) {
        BatchBuilder rows = new BatchBuilder(columns.stream().map(Column::type).toList());
        append(view, columns, rows);
        additions.forEach(more -> more.append(view, columns, rows));
        return rows.build();
    }

    private void append(SessionView view, List<Column> wanted, BatchBuilder rows) {
        List<String> names = Lists.map(columns, Column::name);
        int[] places = wanted.stream().mapToInt(column -> names.indexOf(column.name())).toArray();
        Consumer<T> appendRow =
                item -> {
                    for (int i = 0; i < places.length; i++) {
                        Object value =
                                places[i] < 0 ? null : values.get(places[i]).apply(view, item);
                        rows.column(i).append(box(wanted.get(i).type(), value));
                    }
                    rows.endRow();
                };
        items.apply(view).forEach(appendRow);
    }

    private static @Nullable Object box(SqlType type, @Nullable Object value) {
        return switch (value) {
            case null -> null;
            case Optional<?> optional -> box(type, optional.orElse(null));
            case String _, Character _ -> Bytes.of(value.toString());
            case Number number when type.representation() == Representation.FLOAT ->
                    Double.valueOf(number.doubleValue());
            case Number number -> Long.valueOf(number.longValue());
            case List<?> list ->
                    SqlArray.of(
                            type.elementType(),
                            list.stream()
                                    .map(element -> box(type.elementType(), element))
                                    .toList());
            default -> value;
        };
    }

    SystemRelations.Definition definition() {
        return new SystemRelations.Definition(schema().sqlName(), name(), oid(), columns());
    }
}
