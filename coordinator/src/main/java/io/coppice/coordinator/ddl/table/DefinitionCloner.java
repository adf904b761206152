package io.coppice.coordinator.ddl.table;

import io.coppice.catalog.model.Constraint;
import io.coppice.catalog.model.Index;
import io.coppice.catalog.model.StoredExpression;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.print.UniqueNames;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.context.NewNames;
import io.coppice.coordinator.ddl.storage.IndexRules;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Gives a table the indexes and constraints of another whose columns have the same names.
record DefinitionCloner(DdlContext context, Table source, long target) {
    /// Copies an index, with the key constraint that it keeps, if any.
    Index index(Index original, @Nullable Long parent) {
        Optional<Constraint.Key> key = source.keyOf(original);
        if (key.filter(Constraint.Key::primary).isPresent()) {
            IndexRules.requireNoPrimaryKey(context.table(target));
        }
        Index translated = original.withExpressions(this::translate);
        IndexRules.requireWithinPartitions(translated, context.table(target));
        String name =
                new NewNames(context)
                        .inventIndexName(
                                context.table(target),
                                translated.keys(),
                                original.kind().isStandard()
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
                        .withDeferral(original.deferral())
                        .withAggregates(translated.aggregates());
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
    ///
    /// @param candidates those of the partition's indexes that may serve
    Index indexOrTwin(Index original, List<Index> candidates) {
        for (Index own : candidates) {
            boolean keepsKey =
                    source.keyOf(original).isEmpty()
                            || context.table(target).keyOf(own).isPresent();
            if (own.parent() == null && keepsKey && isTwin(own, original)) {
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
                                        key.nullsFirst(),
                                        Optional.ofNullable(key.collation()),
                                        Optional.ofNullable(key.operatorClass()),
                                        Optional.ofNullable(key.exclusion()))),
                Optional.ofNullable(index.predicate()).map(StoredExpression::bound),
                Lists.map(index.aggregates(), StoredExpression::bound));
    }

    /// Copies a check or a foreign key under the same name.
    Constraint constraint(Constraint original) {
        Constraint copy = translate(original, context.editor().newOid());
        context.edit(target, draft -> draft.constraints.add(copy));
        return copy;
    }

    /// Copies a check or a foreign key to a partition. A foreign key whose name is taken there gets another.
    Constraint inherited(Constraint original) {
        Table table = context.table(target);
        if (!(original instanceof Constraint.ForeignKey key)
                || table.findConstraint(key.name()).isEmpty()) {
            return constraint(original);
        }
        String name =
                IntStream.iterate(1, number -> number + 1)
                        .mapToObj(number -> UniqueNames.fitting(key.name(), "_" + number))
                        .filter(candidate -> table.findConstraint(candidate).isEmpty())
                        .findFirst()
                        .orElseThrow();
        Constraint copy =
                key.renumbered(this::translate)
                        .withInheritedName(key.name())
                        .with(context.editor().newOid(), name, key.validated());
        context.edit(target, draft -> draft.constraints.add(copy));
        return copy;
    }

    /// Makes an equal foreign key that the partition has, if any, stand for its parent's.
    @Nullable Constraint adoptTwin(Constraint.ForeignKey original) {
        Table table = context.table(target);
        Constraint.ForeignKey wanted = original.renumbered(this::translate);
        List<Constraint.ForeignKey> twins =
                Lists.filter(
                        table.constraints(Constraint.ForeignKey.class),
                        own ->
                                own.isLike(wanted)
                                        && own.inheritedName() == null
                                        && !standsForAnother(table, own, original));
        Constraint.ForeignKey twin =
                twins.stream()
                        .min(Comparator.comparing(own -> !own.name().equals(original.name())))
                        .orElse(null);
        if (twin == null || twin.name().equals(original.name())) {
            return twin;
        }
        Constraint adopted = twin.withInheritedName(original.name());
        context.edit(target, draft -> draft.replace(twin.oid(), adopted));
        return adopted;
    }

    private boolean standsForAnother(Table table, Constraint own, Constraint original) {
        return source.originalOf(table, own)
                .filter(other -> other.oid() != original.oid())
                .isPresent();
    }

    /// The partition's check of the same name, if any, which must be equal.
    @Nullable Constraint twinOf(Constraint.Check original) {
        Table table = context.table(target);
        Constraint own = table.findConstraint(original.name()).orElse(null);
        if (own == null) {
            return null;
        }
        if (!(own instanceof Constraint.Check check
                && check.condition().bound().equals(translate(original.condition()).bound()))) {
            throw SqlError.of(
                    SqlState.DATATYPE_MISMATCH,
                    "child table \"%s\" has different definition for check constraint \"%s\"",
                    table.name(),
                    own.name());
        }
        if (original.validated() && !own.validated()) {
            throw SqlError.of(
                    SqlState.INVALID_OBJECT_DEFINITION,
                    "constraint \"%s\" conflicts with NOT VALID constraint on child table \"%s\"",
                    own.name(),
                    table.name());
        }
        return own;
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
