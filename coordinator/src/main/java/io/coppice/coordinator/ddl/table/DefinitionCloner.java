package io.coppice.coordinator.ddl.table;

import io.coppice.catalog.model.Constraint;
import io.coppice.catalog.model.Index;
import io.coppice.catalog.model.StoredExpression;
import io.coppice.catalog.model.Table;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.context.NewNames;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Gives a table the indexes and constraints of another whose columns have the same names.
record DefinitionCloner(DdlContext context, Table source, long target) {
    /// Copies an index, with the key constraint that it keeps, if any.
    Index index(Index original, @Nullable Long parent) {
        Optional<Constraint.Key> key = source.keyOf(original);
        Index translated = original.withExpressions(this::translate);
        String name =
                new NewNames(context)
                        .inventIndexName(
                                context.table(target),
                                translated.keys(),
                                original.kind() == Index.Kind.BTREE
                                        ? translate(original.columns())
                                        : List.of(),
                                key.map(Constraint.Key::primary).orElse(null));
        Index copy =
                new Index(
                                context.editor().newOid(),
                                target,
                                name,
                                original.kind(),
                                translated.keys(),
                                translate(original.columns()),
                                original.uniqueness(),
                                translated.predicate(),
                                original.options(),
                                parent)
                        .withDeferral(original.deferral());
        context.edit(
                target,
                draft -> {
                    draft.indexes.add(copy);
                    key.ifPresent(found -> draft.constraints.add(copyOfKey(name, copy, found)));
                });
        return copy;
    }

    private Constraint.Key copyOfKey(String name, Index copy, Constraint.Key found) {
        return new Constraint.Key(context.editor().newOid(), name, found.primary(), copy.oid());
    }

    /// Makes a partition implement its parent's index, with an equal one that it has or else a copy.
    Index indexOrTwin(Index original) {
        for (Index own : context.table(target).completeIndexes()) {
            if (own.parent() == null && isTwin(own, original)) {
                Index adopted = own.withParent(original.oid());
                context.edit(target, draft -> draft.replace(adopted));
                return adopted;
            }
        }
        return index(original, original.oid());
    }

    /// Whether an index of the target is defined as one of the source is.
    boolean isTwin(Index own, Index original) {
        Index wanted = original.withExpressions(this::translate);
        return own.kind() == wanted.kind()
                && meaningOf(own).equals(meaningOf(wanted))
                && own.uniqueness() == wanted.uniqueness()
                && own.deferral() == wanted.deferral()
                && own.columns().equals(translate(original.columns()));
    }

    private static List<?> meaningOf(Index index) {
        return List.of(
                Lists.map(
                        index.keys(),
                        key ->
                                List.of(
                                        key.expression().bound(),
                                        key.descending(),
                                        key.nullsFirst())),
                Optional.ofNullable(index.predicate()).map(StoredExpression::bound));
    }

    /// Copies a check or a foreign key under the same name.
    Constraint constraint(Constraint original) {
        Constraint copy = translate(original, context.editor().newOid());
        context.edit(target, draft -> draft.constraints.add(copy));
        return copy;
    }

    /// Whether the table has a check or a foreign key already. Another by its name is an error.
    boolean hasTwin(Constraint original) {
        Table table = context.table(target);
        Constraint own = table.findConstraint(original.name()).orElse(null);
        if (own == null) {
            return false;
        }
        Constraint wanted = translate(original, own.oid());
        boolean same =
                (own instanceof Constraint.Check one && wanted instanceof Constraint.Check other)
                        ? one.condition().bound().equals(other.condition().bound())
                        : own.with(own.oid(), own.name(), wanted.validated()).equals(wanted);
        if (!same || (wanted.validated() && !own.validated())) {
            throw SqlError.of(
                    SqlState.DATATYPE_MISMATCH,
                    "child table \"%s\" has different definition for constraint \"%s\"",
                    table.name(),
                    own.name());
        }
        return true;
    }

    private Constraint translate(Constraint original, long oid) {
        return switch (original) {
            case Constraint.Check check ->
                    new Constraint.Check(
                            oid, check.name(), translate(check.condition()), check.validated());
            case Constraint.ForeignKey key ->
                    key.renumbered(this::translate).with(oid, key.name(), key.validated());
            case Constraint.Key _ ->
                    throw new IllegalArgumentException("a key is copied with its index");
        };
    }

    StoredExpression translate(StoredExpression expression) {
        return expression.renumbered(this::translate);
    }

    private List<Integer> translate(List<Integer> columnIds) {
        return columnIds.stream().map(this::translate).toList();
    }

    private int translate(int columnId) {
        return context.table(target).findColumn(source.column(columnId).name()).orElseThrow().id();
    }
}
