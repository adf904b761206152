package io.coppice.coordinator.ddl.storage;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Constraint;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.print.DefinitionPrinter;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.context.ObjectLookup;
import io.coppice.coordinator.txn.TableLock;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.Keywords;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Checks the rows that a table has against a rule, or values that are new against the rules.
public record RowChecks(DdlContext context) {
    /// Fails if a row of the table breaks a check or a foreign key.
    public void verify(Table table, Constraint constraint) {
        if (constraint instanceof Constraint.ForeignKey key) {
            verifyParents(table, key);
        } else if (constraint instanceof Constraint.Check check
                && new InternalQueries(context).anyRow(violatingRows(table, check)).isPresent()) {
            throw table.blame(
                    check.name(),
                    SqlError.of(
                            SqlState.CHECK_VIOLATION,
                            "check constraint \"%s\" of relation \"%s\" is violated by some row",
                            check.name(),
                            table.name()));
        }
    }

    private String violatingRows(Table table, Constraint.Check check) {
        return "SELECT 1 FROM "
                + new InternalQueries(context).quoted(table)
                + " WHERE NOT ("
                + DefinitionPrinter.exact(context.catalog()).print(check.condition(), table)
                + ")";
    }

    private void verifyParents(Table child, Constraint.ForeignKey key) {
        Table parent = context.table(key.parent());
        context.lock(child.oid(), TableLock.SHARE_ROW_EXCLUSIVE);
        context.lock(parent.oid(), TableLock.SHARE_ROW_EXCLUSIVE);
        List<String> own =
                ObjectLookup.columnNames(child, key.columns()).stream()
                        .map(name -> "c." + Keywords.quoteIfNeeded(name))
                        .toList();
        List<String> referenced = ObjectLookup.columnNames(parent, key.parentColumns());
        String matches =
                IntStream.range(0, own.size())
                        .mapToObj(i -> equalityAt(i, own, referenced))
                        .collect(Collectors.joining(" AND "));
        String needsParent =
                own.stream()
                        .map(column -> column + " IS NOT NULL")
                        .collect(Collectors.joining(key.matchFull() ? " OR " : " AND "));
        new InternalQueries(context)
                .anyRow(
                        "SELECT %s FROM %s c WHERE (%s) AND NOT EXISTS (SELECT 1 FROM %s p WHERE %s)"
                                .formatted(
                                        String.join(", ", own),
                                        new InternalQueries(context).quoted(child),
                                        needsParent,
                                        new InternalQueries(context).quoted(parent),
                                        matches))
                .ifPresent(
                        orphan -> {
                            throw Arrays.asList(orphan.row(0)).contains(null)
                                    ? key.partlyNull(child)
                                    : key.missingParent(child, parent, orphan.row(0));
                        });
    }

    private static String equalityAt(int i, List<String> own, List<String> referenced) {
        return "p." + Keywords.quoteIfNeeded(referenced.get(i)) + " = " + own.get(i);
    }

    public static void requireComparable(Table child, Constraint.ForeignKey key, Table parent) {
        for (int i = 0; i < key.columns().size(); i++) {
            Column own = child.column(key.columns().get(i));
            Column referenced = parent.column(key.parentColumns().get(i));
            if (!haveSameKeys(own.type(), referenced.type())) {
                throw SqlError.of(
                                SqlState.DATATYPE_MISMATCH,
                                "foreign key constraint \"%s\" cannot be implemented",
                                key.name())
                        .detail(
                                "Key columns \"%s\" of the referencing table and \"%s\" of the referenced table are of incompatible types: %s and %s.",
                                own.name(),
                                referenced.name(),
                                own.type().displayName(),
                                referenced.type().displayName());
            }
        }
    }

    /// Whether values of the two types can be compared, hashed and indexed without a conversion.
    static boolean haveSameKeys(SqlType one, SqlType other) {
        return one.base().oid() == other.base().oid()
                || Stream.of(
                                EnumSet.of(TypeKind.INT2, TypeKind.INT4, TypeKind.INT8),
                                EnumSet.of(TypeKind.TEXT, TypeKind.VARCHAR),
                                EnumSet.of(TypeKind.FLOAT4, TypeKind.FLOAT8))
                        .anyMatch(
                                family ->
                                        family.contains(one.kind())
                                                && family.contains(other.kind()));
    }

    public void requireNoNulls(long oid, String column) {
        Table table = context.table(oid);
        if (new InternalQueries(context)
                .anyRow(
                        "SELECT 1 FROM "
                                + new InternalQueries(context).quoted(table)
                                + " WHERE "
                                + Keywords.quoteIfNeeded(column)
                                + " IS NOT DISTINCT FROM NULL")
                .isPresent()) {
            throw SqlError.of(
                            SqlState.NOT_NULL_VIOLATION,
                            "column \"%s\" of relation \"%s\" contains null values",
                            column,
                            table.name())
                    .with(SqlError.Field.TABLE, table.name())
                    .with(SqlError.Field.COLUMN, column);
        }
    }

    /// Verifies the constraints on a column whose values are new.
    void verifyColumn(Table table, Column column) {
        if (column.notNull()) {
            requireNoNulls(table.oid(), column.name());
        }
        for (Constraint.Check check : table.constraints(Constraint.Check.class)) {
            if (check.validated() && check.condition().columnIds().contains(column.id())) {
                verify(table, check);
            }
        }
        for (Constraint.ForeignKey key : table.constraints(Constraint.ForeignKey.class)) {
            if (key.columns().contains(column.id())) {
                verifyAgain(table, key);
            }
        }
        for (Catalog.Reference reference : context.catalog().referencesTo(table.oid())) {
            if (reference.key().parentColumns().contains(column.id())) {
                verifyAgain(reference.child(), reference.key());
            }
        }
    }

    private void verifyAgain(Table child, Constraint.ForeignKey key) {
        requireComparable(child, key, context.table(key.parent()));
        new DomainRowChecks(context).requireSafeActions(child, key);
        if (key.validated()) {
            verify(child, key);
        }
    }
}
