package io.coppice.planner.bind;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Entry;
import io.coppice.catalog.model.Policy;
import io.coppice.catalog.model.Routine;
import io.coppice.catalog.model.Schema;
import io.coppice.catalog.model.Table;
import io.coppice.engine.collect.RecordParts;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.function.Volatility;
import io.coppice.sql.ast.Ddl;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.Plannable;
import io.coppice.sql.ast.Procedural;
import io.coppice.sql.ast.QualifiedName;
import io.coppice.sql.ast.Query;
import io.coppice.sql.ast.Utility;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/// Tells whether a call of a user's function may come upon the rows that its caller has written to a table.
///
/// A body's names are looked up only when it runs, so here each stands for all that has that name in any schema.
/// A false match only costs the slower way.
final class RoutineReach {
    private static final RecordParts PARTS = new RecordParts(_ -> true);

    /// The most that a body does to any table.
    private enum Access {
        READ,
        INSERT,
        CHANGE
    }

    /// An entry that a body leads to.
    ///
    /// @param seesWrites whether a volatile function lies on the way; any other reads what its caller does
    private record Use(long oid, boolean seesWrites, Access access) {
        /// Passes on other entries as used in the same way.
        LongConsumer alike(Consumer<Use> next) {
            return other -> next.accept(new Use(other, seesWrites, access));
        }
    }

    private final Catalog catalog;
    private final long database;
    private final long root;
    private final Map<Long, Boolean> known = new HashMap<>();

    RoutineReach(PlanningContext context, Table table) {
        catalog = context.catalog();
        database = context.database();
        root = catalog.rootOf(table).oid();
    }

    boolean isReachedBy(long routine) {
        return known.computeIfAbsent(routine, this::search);
    }

    private boolean search(long routine) {
        Set<Use> seen = new HashSet<>();
        Deque<Use> waiting = new ArrayDeque<>(List.of(new Use(routine, false, Access.READ)));
        while (!waiting.isEmpty()) {
            Use use = waiting.remove();
            if (seen.add(use) && reaches(use, waiting::add)) {
                return true;
            }
        }
        return false;
    }

    private boolean reaches(Use use, Consumer<Use> next) {
        Entry entry = catalog.find(use.oid()).orElse(null);
        if (entry instanceof Routine routine) {
            return mayDoAnything(routine, use, next);
        }
        if (entry instanceof Table table) {
            followTable(table, use, next);
            return use.seesWrites() && catalog.rootOf(table).oid() == root;
        }
        if (entry != null) {
            followDependencies(entry, use.alike(next));
        }
        return false;
    }

    /// A read runs only the policies. A write may also run defaults, checks and triggers, and reads the tables that it
    /// refers to. Only a change of stored rows goes on to those that refer to it.
    private void followTable(Table table, Use use, Consumer<Use> next) {
        LongConsumer read = oid -> next.accept(new Use(oid, use.seesWrites(), Access.READ));
        if (use.access() == Access.READ) {
            for (Policy policy : table.rowSecurity().policies()) {
                policy.references().forEach(used -> read.accept(used.entry()));
            }
            return;
        }
        LongConsumer write = use.alike(next);
        followDependencies(table, read);
        catalog.withPartitions(catalog.rootOf(table)).forEach(part -> write.accept(part.oid()));
        if (use.access() == Access.CHANGE) {
            catalog.referencesTo(table.oid()).forEach(key -> write.accept(key.child().oid()));
        }
    }

    private void followDependencies(Entry entry, LongConsumer follow) {
        catalog.dependencies()
                .from(entry)
                .forEach(edge -> follow.accept(edge.referenced().entry()));
    }

    /// Follows what a function names, and tells whether it also runs statements that its text does not show.
    private boolean mayDoAnything(Routine routine, Use use, Consumer<Use> next) {
        boolean isVolatile = routine.traits().volatility() == Volatility.VOLATILE;
        boolean seesWrites = use.seesWrites() || isVolatile;
        Mentions body = new Mentions();
        RoutineInstance instance = RoutineInstance.of(routine);
        try {
            body.note(
                    routine.body() instanceof Routine.Plpgsql
                            ? instance.program()
                            : instance.statements(catalog));
        } catch (SqlError _) {
            return false; // Each call fails with the same error.
        }
        LongConsumer follow = oid -> next.accept(new Use(oid, seesWrites, body.access));
        routine.references().forEach(used -> follow.accept(used.entry()));
        catalog.casts(database).forEach(cast -> follow.accept(cast.oid()));
        for (Schema schema : catalog.schemas(database)) {
            for (String name : body.names) {
                catalog.findRelation(schema.oid(), name)
                        .ifPresent(found -> follow.accept(found.oid()));
                catalog.routines(schema.oid(), name).forEach(found -> follow.accept(found.oid()));
                catalog.operators(schema.oid(), name).forEach(found -> follow.accept(found.oid()));
            }
        }
        return seesWrites && body.isOpaque;
    }

    /// What the syntax of a body shows.
    private static final class Mentions {
        final Set<String> names = new HashSet<>();
        Access access = Access.READ;
        boolean isOpaque;

        void note(Object body) {
            Deque<Object> waiting = new ArrayDeque<>(List.of(body));
            while (!waiting.isEmpty()) {
                Object node = waiting.pop();
                noteOwn(node);
                if (node instanceof Collection<?> items) {
                    items.stream().filter(Objects::nonNull).forEach(waiting::push);
                } else if (node instanceof Record whole) {
                    Arrays.stream(PARTS.of(whole)).filter(Objects::nonNull).forEach(waiting::push);
                }
            }
        }

        private void noteOwn(Object node) {
            switch (node) {
                case QualifiedName name -> names.add(name.name());
                case Expression.Operator operator -> names.add(operator.name());
                case Expression.QuantifiedArray any -> names.add(any.operator());
                case Expression.QuantifiedQuery any -> names.add(any.operator());
                case Query _ -> {}
                case Plannable.Insert insert when !updates(insert) ->
                        access = access == Access.READ ? Access.INSERT : access;
                case Plannable _ -> access = Access.CHANGE;
                case Procedural.Dynamic _, Utility.Do _, Ddl _ -> isOpaque = true;
                default -> {}
            }
        }

        private static boolean updates(Plannable.Insert insert) {
            return insert.onConflict() != null && !insert.onConflict().assignments().isEmpty();
        }
    }
}
