package io.coppice.coordinator.ddl.storage;

import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Domain;
import io.coppice.catalog.model.Entry;
import io.coppice.catalog.model.Index;
import io.coppice.catalog.model.NamedType;
import io.coppice.catalog.model.Retyping;
import io.coppice.catalog.model.Routine;
import io.coppice.catalog.model.StoredExpression;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.TypedRelation;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.txn.TableLock;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeVersions;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/// What is defined in terms of a user's type, at any remove. Types are given by the oids of their entries.
public record TypeDependents(DdlContext context) {
    /// A column of a table that holds values of a type.
    public record Holder(Table table, Column column) {
        @Override
        public String toString() {
            return table.name() + "." + column.name();
        }
    }

    /// The entries that depend on the type, or on a type that does, by oid.
    public List<Entry> of(long type) {
        Map<Long, Entry> found = new TreeMap<>();
        collect(type, type, found);
        return List.copyOf(found.values());
    }

    private void collect(long type, long through, Map<Long, Entry> found) {
        for (Entry entry : context.catalog().dependentsOf(through)) {
            if (entry instanceof Routine) {
                found.put(entry.oid(), entry);
            }
            if (entry instanceof NamedType named
                    && entry.oid() != type
                    && found.put(entry.oid(), entry) == null
                    && (entry instanceof Domain || holds(named.sqlType(), type))) {
                collect(type, entry.oid(), found);
            }
        }
    }

    public static boolean holds(SqlType outer, long type) {
        return outer.contains(part -> part.entry() == type);
    }

    /// The columns that hold the type, as their own or as a part of it. Arrays come first, as in PostgreSQL's messages.
    public List<Holder> holders(long type) {
        List<Holder> holders = new ArrayList<>();
        for (Table table : Lists.only(of(type), Table.class)) {
            Lists.filter(table.columns(), column -> holds(column.type(), type))
                    .forEach(column -> holders.add(new Holder(table, column)));
        }
        holders.sort(Comparator.comparing(holder -> holder.column().type().element() == null));
        return holders;
    }

    /// Refuses a change to a relation's columns that values of its row type could not follow.
    public void requireUnstored(TypedRelation relation) {
        String subject =
                (relation instanceof Table ? "table" : "type") + " \"" + relation.name() + "\"";
        List<Holder> holders = holders(relation.oid());
        if (!holders.isEmpty()) {
            throw SqlError.of(
                    SqlState.FEATURE_NOT_SUPPORTED,
                    "cannot alter %s because column \"%s\" uses %s",
                    subject,
                    holders.getFirst(),
                    relation instanceof Table ? "its row type" : "it");
        }
    }

    /// Refuses to retype a column of a relation while an evaluated expression has values of its row type.
    public void requireUncomputed(TypedRelation relation) {
        for (Entry entry : of(relation.oid())) {
            List<StoredExpression> expressions =
                    switch (entry) {
                        case Table table -> table.expressions();
                        case Domain domain -> domain.expressions();
                        default -> List.of();
                    };
            if (Lists.any(
                    expressions,
                    each -> each.bound().contains(part -> holds(part.type(), relation.oid())))) {
                throw SqlError.of(
                        SqlState.FEATURE_NOT_SUPPORTED,
                        "cannot alter type \"%s\" because %s uses it",
                        relation.name(),
                        context.catalog().describe(entry.oid()));
            }
        }
    }

    /// Brings the dependents of types that have changed up to date, and rewrites the rows that no longer fit.
    public void refresh(Collection<Long> types) {
        Map<Long, Entry> dependents = new TreeMap<>();
        types.forEach(type -> of(type).forEach(entry -> dependents.put(entry.oid(), entry)));
        Retyping retyping = new Retyping(context.catalog());
        List<Table> outdated = new ArrayList<>();
        for (Entry old : dependents.values()) {
            Entry next = retyping.of(old);
            if (next.equals(old instanceof Table table ? table.edited(_ -> {}) : old)) {
                continue;
            }
            context.lock(old.oid(), TableLock.ACCESS_EXCLUSIVE);
            if (old instanceof Table table && changesValues(table, retyping)) {
                outdated.add(table);
            } else {
                context.editor().put(next);
            }
        }
        for (Table table : Lists.filter(outdated, each -> each.parent() == null)) {
            List<Table> shapes =
                    Lists.map(context.family(table.oid()), member -> retyping.of(member));
            new TableRewriter(context)
                    .rewrite(
                            shapes,
                            shape -> context.table(shape.oid()),
                            (_, column) -> TableRewriter.valueOf(column));
        }
    }

    /// An index on an expression may hold values of a type that no column has.
    private static boolean changesValues(Table table, Retyping retyping) {
        Stream<SqlType> keys = table.indexes().stream().flatMap(TypeDependents::typesHeld);
        return Stream.concat(table.columns().stream().map(Column::type), keys)
                .anyMatch(type -> !TypeVersions.shareValues(type, retyping.of(type)));
    }

    private static Stream<SqlType> typesHeld(Index index) {
        return Stream.concat(
                index.keys().stream().map(Index.Key::type),
                index.partials().stream()
                        .flatMap(partial -> partial.arguments().stream())
                        .map(Expr::type));
    }

    public void refresh(long type) {
        refresh(List.of(type));
    }
}
