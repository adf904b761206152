package io.coppice.catalog.model;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The edges that start at one entry or at its parts. They follow from its definition, with what the binder
/// recorded there, so they cannot fall out of step with it.
final class EntryDependencies {
    private final Set<Dependency> edges = new LinkedHashSet<>();

    private EntryDependencies() {}

    static List<Dependency> of(Entry entry) {
        EntryDependencies found = new EntryDependencies();
        found.collect(entry);
        return List.copyOf(found.edges);
    }

    private void collect(Entry entry) {
        ObjectAddress self = ObjectAddress.of(entry.oid());
        switch (entry) {
            case Table table when table.holdsKeys() -> {}
            case Table table -> table(self, table);
            case View view -> {
                normal(self, ObjectAddress.of(view.schema()));
                view.references().forEach(used -> normal(self, used));
                view.triggers().forEach(trigger -> trigger(self, trigger));
                for (Column column : view.columns()) {
                    ObjectAddress.of(column.type()).ifPresent(type -> normal(self, type));
                    valueOf(view.oid(), column);
                }
            }
            case Routine routine -> {
                normal(self, ObjectAddress.of(routine.schema()));
                routine.references().forEach(used -> normal(self, used));
                if (routine.body() instanceof Routine.Native code) {
                    add(self, ObjectAddress.of(code.extension()), Dependency.Kind.INTERNAL);
                }
            }
            case BaseType type -> {
                normal(self, ObjectAddress.of(type.schema()));
                add(self, ObjectAddress.of(type.extension()), Dependency.Kind.INTERNAL);
            }
            case Extension extension -> normal(self, ObjectAddress.of(extension.schema()));
            case Operator operator -> {
                normal(self, ObjectAddress.of(operator.schema()));
                normal(self, ObjectAddress.of(operator.routine()));
            }
            case Cast cast -> cast.references().forEach(used -> normal(self, used));
            case Sequence sequence -> {
                normal(self, ObjectAddress.of(sequence.schema()));
                if (sequence.owner() instanceof Sequence.Owner(long table, int column)) {
                    add(self, ObjectAddress.column(table, column), Dependency.Kind.AUTOMATIC);
                }
            }
            case UserType type -> normal(self, ObjectAddress.of(type.schema()));
            case Domain domain -> domain(self, domain);
            case CompositeRelation type -> {
                normal(self, ObjectAddress.of(type.schema()));
                type.columns().forEach(column -> column(type.oid(), column));
            }
            case Database _, Schema _, Comments _, Role _, Access _, ServingGroups _ -> {}
        }
    }

    private void domain(ObjectAddress self, Domain domain) {
        normal(self, ObjectAddress.of(domain.schema()));
        ObjectAddress.of(domain.parent()).ifPresent(type -> normal(self, type));
        uses(self, domain.defaultValue());
        for (Domain.Rule rule : domain.constraints()) {
            ObjectAddress constraint = ObjectAddress.constraint(domain.oid(), rule.oid());
            add(constraint, self, Dependency.Kind.AUTOMATIC);
            uses(constraint, rule.condition());
        }
    }

    private void table(ObjectAddress self, Table table) {
        normal(self, ObjectAddress.of(table.schema()));
        if (table.parent() != null) {
            add(self, ObjectAddress.of(table.parent()), Dependency.Kind.AUTOMATIC);
        }
        if (table.partitioning() != null) {
            table.partitioning().expressions().forEach(expression -> uses(self, expression));
            for (int id : table.partitioning().inputIds()) {
                add(ObjectAddress.column(table.oid(), id), self, Dependency.Kind.INTERNAL);
            }
        }
        if (table.materialization() != null) {
            table.materialization().query().references().forEach(used -> normal(self, used));
        }
        table.columns().forEach(column -> column(table.oid(), column));
        table.constraints().forEach(constraint -> constraint(table, constraint));
        table.indexes().forEach(index -> index(table, index));
        table.triggers().forEach(trigger -> trigger(self, trigger));
        table.rowSecurity().policies().forEach(policy -> policy(self, policy));
    }

    private void policy(ObjectAddress table, Policy policy) {
        ObjectAddress self = ObjectAddress.policy(table.entry(), policy.oid());
        add(self, table, Dependency.Kind.AUTOMATIC);
        policy.references().stream()
                .filter(used -> !used.equals(table))
                .forEach(used -> normal(self, used));
    }

    private void trigger(ObjectAddress table, Trigger trigger) {
        ObjectAddress self = ObjectAddress.trigger(table.entry(), trigger.oid());
        add(self, table, Dependency.Kind.AUTOMATIC);
        if (trigger.referenced() != null && trigger.referenced() != table.entry()) {
            add(self, ObjectAddress.of(trigger.referenced()), Dependency.Kind.AUTOMATIC);
        }
        if (BuiltInTrigger.find(trigger.function()).isEmpty()) {
            normal(self, ObjectAddress.of(trigger.function()));
        }
        trigger.columns().forEach(id -> normal(self, ObjectAddress.column(table.entry(), id)));
        if (trigger.condition() != null) {
            trigger.condition().references().stream()
                    .filter(used -> !used.equals(table))
                    .forEach(used -> normal(self, used));
        }
    }

    private void column(long table, Column column) {
        ObjectAddress self = ObjectAddress.column(table, column.id());
        ObjectAddress.of(column.type()).ifPresent(type -> normal(self, type));
        valueOf(table, column);
    }

    private void valueOf(long table, Column column) {
        ObjectAddress self = ObjectAddress.column(table, column.id());
        ObjectAddress value = ObjectAddress.defaultOf(table, column.id());
        if (column.generation() != null) {
            add(value, self, Dependency.Kind.INTERNAL);
            column.sourceIds().forEach(id -> normal(value, ObjectAddress.column(table, id)));
            uses(value, column.generation().value());
        } else if (column.defaultValue() != null && column.identity() == Column.Identity.NONE) {
            add(value, self, Dependency.Kind.AUTOMATIC);
            uses(value, column.defaultValue());
        }
    }

    private void constraint(Table table, Constraint constraint) {
        ObjectAddress self = ObjectAddress.constraint(table.oid(), constraint.oid());
        switch (constraint) {
            case Constraint.Key key -> goesWith(self, table.index(key.index()).columnsRead());
            case Constraint.Check check -> {
                goesWith(self, check.condition().columnIds());
                uses(self, check.condition());
            }
            case Constraint.ForeignKey key -> {
                goesWith(self, key.columns());
                key.parentColumns()
                        .forEach(id -> normal(self, ObjectAddress.column(key.parent(), id)));
                normal(self, ObjectAddress.index(key.parent(), key.parentIndex()));
            }
        }
    }

    private void index(Table table, Index index) {
        ObjectAddress self = ObjectAddress.of(index);
        if (index.parent() != null && table.parent() != null) {
            add(
                    self,
                    ObjectAddress.index(table.parent(), index.parent()),
                    Dependency.Kind.PARTITION);
        }
        Constraint.Key key = table.keyOf(index).orElse(null);
        if (key == null) {
            goesWith(self, index.columnsRead());
        } else {
            add(self, ObjectAddress.constraint(table.oid(), key.oid()), Dependency.Kind.INTERNAL);
        }

        index.keys().forEach(part -> uses(self, part.expression()));
        index.keys().stream()
                .flatMap(part -> Stream.ofNullable(part.extension()))
                .forEach(extension -> normal(self, ObjectAddress.of(extension)));
        uses(self, index.predicate());
        index.aggregates().forEach(aggregate -> uses(self, aggregate));
    }

    /// A part of a table goes with any of these columns, or if it reads none, with the table.
    private void goesWith(ObjectAddress part, List<Integer> columnIds) {
        columnIds.forEach(
                id -> add(part, ObjectAddress.column(part.entry(), id), Dependency.Kind.AUTOMATIC));
        if (columnIds.isEmpty()) {
            add(part, ObjectAddress.of(part.entry()), Dependency.Kind.AUTOMATIC);
        }
    }

    private void uses(ObjectAddress dependent, @Nullable StoredExpression expression) {
        if (expression != null && !expression.isText()) {
            expression.definition().references().forEach(used -> normal(dependent, used));
        }
    }

    private void normal(ObjectAddress dependent, ObjectAddress referenced) {
        add(dependent, referenced, Dependency.Kind.NORMAL);
    }

    private void add(ObjectAddress dependent, ObjectAddress referenced, Dependency.Kind kind) {
        edges.add(new Dependency(dependent, referenced, kind));
    }
}
