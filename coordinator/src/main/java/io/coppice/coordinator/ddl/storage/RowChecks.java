package io.coppice.coordinator.ddl.storage;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Comments;
import io.coppice.catalog.model.Constraint;
import io.coppice.catalog.model.KeyConversion;
import io.coppice.catalog.model.RowText;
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
import io.coppice.engine.vector.Batch;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// Checks the rows that a table has against a rule, or values that are new against the rules.
public record RowChecks(DdlContext context) {
    /// Fails if a row of the table breaks a check or a foreign key.
    public void verify(Table table, Constraint constraint) {
        if (constraint instanceof Constraint.ForeignKey key) {
            context.lock(table.oid(), TableLock.SHARE_ROW_EXCLUSIVE);
            context.lock(key.parent(), TableLock.SHARE_ROW_EXCLUSIVE);
        }
        verifyEnforced(table, constraint);
    }

    /// [#verify] for a constraint that writers keep already, so that they may go on.
    public void verifyEnforced(Table table, Constraint constraint) {
        if (constraint instanceof Constraint.ForeignKey key) {
            context.lock(key.parent(), TableLock.ROW_SHARE);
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

        List<String> own =
                ObjectLookup.columnNames(child, key.columns()).stream()
                        .map(name -> "c." + Keywords.quoteIfNeeded(name))
                        .toList();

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
                                        matches(child, key, parent)))
                .ifPresent(
                        orphan -> {
                            throw Arrays.asList(orphan.row(0)).contains(null)
                                    ? key.partlyNull(child)
                                    : key.missingParent(child, parent, orphan.row(0));
                        });
    }

    /// The condition under which a row `c` refers to a row `p`.
    private static String matches(Table child, Constraint.ForeignKey key, Table parent) {
        return IntStream.range(0, key.columns().size())
                .mapToObj(
                        i ->
                                equality(
                                        child.column(key.columns().get(i)),
                                        parent.column(key.parentColumns().get(i))))
                .collect(Collectors.joining(" AND "));
    }

    private static String equality(Column own, Column referenced) {
        boolean comparable =
                KeyConversion.isNeedless(own.type(), referenced.type())
                        || KeyConversion.narrowsToDate(own.type(), referenced.type());
        String cast =
                comparable
                        ? ""
                        : "::pg_catalog.\""
                                + KeyConversion.targetFor(referenced.type()).internalName()
                                + "\"";
        return "p."
                + Keywords.quoteIfNeeded(referenced.name())
                + " = c."
                + Keywords.quoteIfNeeded(own.name())
                + cast;
    }

    /// Fails if a foreign key to one of the tables above a partition needs a row of it.
    public void requireUnreferenced(Table partition) {
        InternalQueries queries = new InternalQueries(context);
        for (Catalog.Reference reference :
                context.catalog()
                        .referencesToRowsOf(context.table(requireNonNull(partition.parent())))) {
            Table child = reference.child();
            Constraint.ForeignKey key = reference.key();
            context.lock(child.oid(), TableLock.SHARE_ROW_EXCLUSIVE);
            String columns =
                    ObjectLookup.columnNames(child, key.columns()).stream()
                            .map(name -> "c." + Keywords.quoteIfNeeded(name))
                            .collect(Collectors.joining(", "));
            String query =
                    "SELECT %s FROM %s c JOIN %s p ON %s"
                            .formatted(
                                    columns,
                                    queries.quoted(child),
                                    queries.quoted(partition),
                                    matches(child, key, context.table(key.parent())));
            Optional<Batch> referring = queries.anyRow(query);
            if (referring.isPresent()) {
                SqlError error =
                        SqlError.of(
                                SqlState.FOREIGN_KEY_VIOLATION,
                                "removing partition \"%s\" violates foreign key constraint \"%s\"",
                                partition.name(),
                                key.name());
                throw child.blame(key.name(), error)
                        .detail(
                                "Key %s is still referenced from table \"%s\".",
                                RowText.ofKey(child, key.columns(), referring.get().row(0)),
                                child.name());
            }
        }
    }

    public static void requireComparable(Table child, Constraint.ForeignKey key, Table parent) {
        for (int i = 0; i < key.columns().size(); i++) {
            Column own = child.column(key.columns().get(i));
            Column referenced = parent.column(key.parentColumns().get(i));
            if (comparesByTimeZone(own.type(), referenced.type())) {
                throw SqlError.unsupported(
                                "a foreign key from type %s to type %s",
                                own.type().displayName(), referenced.type().displayName())
                        .detail("Which values are equal would depend on the session's time zone.");
            }
            if (!KeyConversion.exists(own.type(), referenced.type())) {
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

    private static boolean comparesByTimeZone(SqlType one, SqlType other) {
        Set<TypeKind> kinds = EnumSet.of(one.kind(), other.kind());
        boolean ofMoments =
                kinds.contains(TypeKind.TIMESTAMPTZ)
                        && (kinds.contains(TypeKind.DATE) || kinds.contains(TypeKind.TIMESTAMP));
        return ofMoments || (one.kind() == TypeKind.TIME && other.kind() == TypeKind.TIMETZ);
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
            throw table.blame(
                            SqlError.of(
                                    SqlState.NOT_NULL_VIOLATION,
                                    "column \"%s\" of relation \"%s\" contains null values",
                                    column,
                                    table.name()))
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
                verifyAgain(reference.child(), renewed(reference));
            }
        }
    }

    /// Shards keep the referring values, converted to the referenced type, under the key's oid. So a key whose
    /// referenced column may have a new type takes a new oid.
    private Constraint.ForeignKey renewed(Catalog.Reference reference) {
        Constraint.ForeignKey old = reference.key();
        Constraint key = old.with(context.editor().newOid(), old.name(), old.validated());
        context.edit(reference.child().oid(), draft -> draft.replace(old.oid(), key));
        if (context.catalog().find(-old.oid()).orElse(null) instanceof Comments comments) {
            context.editor().put(new Comments(key.oid(), comments.texts()));
            context.editor().drop(old.oid());
        }
        return (Constraint.ForeignKey) key;
    }

    private void verifyAgain(Table child, Constraint.ForeignKey key) {
        requireComparable(child, key, context.table(key.parent()));
        new DomainRowChecks(context).requireSafeActions(child, key);
        if (key.validated()) {
            verify(child, key);
        }
    }
}
