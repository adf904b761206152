package io.coppice.coordinator.ddl.drop;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Constraint;
import io.coppice.catalog.model.Dependency;
import io.coppice.catalog.model.DependencyGraph;
import io.coppice.catalog.model.Entry;
import io.coppice.catalog.model.ObjectAddress;
import io.coppice.catalog.model.Table;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.txn.TableLock;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.planner.bind.NameResolver;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// Drops objects with all that depends on them, walking the dependency graph in PostgreSQL's order. What would
/// go without having been asked for takes CASCADE.
public final class DropCascade {
    private static final int MAX_LISTED = 100;

    /// @param cause the object through which it was first reached; null if it was named
    /// @param expected whether it goes as a matter of course, as an index does with its table
    private record Reason(@Nullable ObjectAddress cause, boolean expected) {}

    private final DdlContext context;
    private final boolean cascade;
    private final DependencyGraph graph;
    private final ObjectDescriptions descriptions;
    private final Map<Long, List<Dependency>> edgesInto = new HashMap<>();
    private final Map<Long, List<Dependency>> edgesFrom = new HashMap<>();
    private final Map<ObjectAddress, Reason> reached = new HashMap<>();
    private final Set<ObjectAddress> named = new LinkedHashSet<>();

    /// Each before those that it depends on.
    private final List<ObjectAddress> doomed = new ArrayList<>();

    public DropCascade(DdlContext context, boolean cascade) {
        this.context = context;
        this.cascade = cascade;
        graph = context.catalog().dependencies();
        descriptions = new ObjectDescriptions(new NameResolver(context.planning()).naming());
    }

    /// Drops what a statement names, and says what else went.
    public void drop(List<ObjectAddress> objects) {
        drop(objects, objects.size() == 1, true);
    }

    /// Drops a constraint, which comes first, with its namesakes in the table's partitions.
    public void dropInFamily(List<ObjectAddress> objects) {
        drop(objects, true, true);
    }

    /// Drops what the user has not named, without a notice.
    public void dropQuietly(List<? extends Entry> entries) {
        drop(
                Lists.map(entries, entry -> ObjectAddress.of(entry.oid())),
                entries.size() == 1,
                false);
    }

    private void drop(List<ObjectAddress> objects, boolean single, boolean withNotice) {
        named.addAll(objects);
        objects.forEach(object -> visit(object, new Reason(null, true)));
        List<ObjectAddress> casualties = Lists.filter(doomed.reversed(), this::isCasualty);
        if (!casualties.isEmpty() && !cascade) {
            String subject = single ? descriptions.of(objects.getFirst()) : "desired object(s)";
            throw SqlError.of(
                            SqlState.DEPENDENT_OBJECTS_STILL_EXIST,
                            "cannot drop %s because other objects depend on %s",
                            subject,
                            single ? "it" : "them")
                    .detail("%s", lines(casualties, this::dependence))
                    .hint("Use DROP ... CASCADE to drop the dependent objects too.");
        }
        if (!casualties.isEmpty() && withNotice) {
            announce(casualties);
        }
        new ObjectRemover(context, reached.keySet()).removeAll(doomed);
    }

    private void visit(ObjectAddress object, Reason reason) {
        Reason earlier = reached.get(object);
        if (earlier != null) {
            reached.put(
                    object, new Reason(earlier.cause(), earlier.expected() || reason.expected()));
        }
        if (isReached(object)) {
            return;
        }
        context.lock(object.entry(), TableLock.ACCESS_EXCLUSIVE);
        if (object.kind() == ObjectAddress.Kind.ENTRY
                && graph.catalog().find(object.entry()).orElse(null) instanceof Table table) {
            context.editor().requireNoDeferredChecks(table, "DROP TABLE");
        }
        for (Dependency edge : edgesFrom(object)) {
            boolean internal = edge.kind() == Dependency.Kind.INTERNAL;
            if ((internal || edge.kind() == Dependency.Kind.PARTITION)
                    && !isReached(edge.referenced())) {
                if (reason.cause() == null
                        && named.stream().noneMatch(other -> other.covers(edge.referenced()))) {
                    throw required(object, edge.referenced());
                }
                if (internal) {
                    // It is reached again, as a part of its owner.
                    visit(edge.referenced(), reason);
                    return;
                }
            }
        }
        reached.put(object, reason);
        for (Catalog.Reference reference : referencesFromAbove(object)) {
            visit(
                    ObjectAddress.constraint(reference.child().oid(), reference.key().oid()),
                    new Reason(object, false));
        }
        for (Dependency edge : edgesTo(object)) {
            visit(edge.dependent(), new Reason(object, edge.kind() != Dependency.Kind.NORMAL));
        }
        doomed.add(object);
    }

    /// A foreign key to a partitioned table needs each of its partitions.
    private List<Catalog.Reference> referencesFromAbove(ObjectAddress object) {
        Catalog catalog = graph.catalog();
        return object.kind() == ObjectAddress.Kind.ENTRY
                        && catalog.find(object.entry()).orElseThrow() instanceof Table table
                        && table.parent() != null
                        && !reached.containsKey(ObjectAddress.of(table.parent()))
                ? catalog.referencesToRowsOf(catalog.table(table.parent()))
                : List.of();
    }

    private boolean isReached(ObjectAddress object) {
        return reached.containsKey(object) || goesWithItsRelation(object);
    }

    private boolean goesWithItsRelation(ObjectAddress object) {
        return object.kind() == ObjectAddress.Kind.COLUMN
                && reached.containsKey(ObjectAddress.of(object.entry()));
    }

    private List<Dependency> edgesFrom(ObjectAddress object) {
        List<Dependency> edges =
                edgesFrom.computeIfAbsent(
                        object.entry(), oid -> graph.from(graph.catalog().find(oid).orElseThrow()));
        return Lists.filter(edges, edge -> edge.dependent().equals(object));
    }

    /// The newest dependents come first.
    private List<Dependency> edgesTo(ObjectAddress object) {
        List<Dependency> edges =
                Lists.filter(
                        edgesInto.computeIfAbsent(object.entry(), graph::into),
                        edge -> object.covers(edge.referenced()));
        edges.sort(
                Comparator.comparing(
                        Dependency::dependent,
                        Comparator.comparingLong((ObjectAddress dependent) -> -dependent.oid())
                                .thenComparingInt(ObjectAddress::columnId)));
        return edges;
    }

    private boolean isCasualty(ObjectAddress object) {
        return !requireNonNull(reached.get(object)).expected()
                && !goesWithItsRelation(object)
                && !isInheritedKey(object);
    }

    /// A partition's copy of a foreign key goes with its parent's.
    private boolean isInheritedKey(ObjectAddress object) {
        if (object.kind() != ObjectAddress.Kind.CONSTRAINT
                || !(graph.catalog().find(object.entry()).orElseThrow() instanceof Table table)) {
            return false;
        }
        return table.constraint(object.oid()) instanceof Constraint.ForeignKey key
                && graph.catalog().originalOf(table, key).isPresent();
    }

    private SqlError required(ObjectAddress part, ObjectAddress owner) {
        return SqlError.of(
                        SqlState.DEPENDENT_OBJECTS_STILL_EXIST,
                        "cannot drop %s because %s requires it",
                        descriptions.of(part),
                        descriptions.of(owner))
                .hint("You can drop %s instead.", descriptions.of(owner));
    }

    private String dependence(ObjectAddress casualty) {
        ObjectAddress cause = requireNonNull(requireNonNull(reached.get(casualty)).cause());
        return descriptions.of(casualty)
                + " depends on "
                + descriptions.asNeededBy(cause, casualty);
    }

    private void announce(List<ObjectAddress> casualties) {
        String lines =
                lines(casualties, casualty -> "drop cascades to " + descriptions.of(casualty));
        context.host()
                .notice(
                        casualties.size() == 1
                                ? SqlError.of(SqlState.SUCCESSFUL_COMPLETION, "%s", lines)
                                : cascadesToMany(casualties, lines));
    }

    private static SqlError cascadesToMany(List<ObjectAddress> casualties, String lines) {
        return SqlError.of(
                        SqlState.SUCCESSFUL_COMPLETION,
                        "drop cascades to %d other objects",
                        casualties.size())
                .detail("%s", lines);
    }

    private static String lines(
            List<ObjectAddress> casualties, Function<ObjectAddress, String> line) {
        int more = casualties.size() - MAX_LISTED;
        String rest = more <= 0 ? "" : "\nand " + more + " other object" + (more == 1 ? "" : "s");
        return casualties.stream()
                .limit(MAX_LISTED)
                .map(line)
                .collect(Collectors.joining("\n", "", rest));
    }
}
