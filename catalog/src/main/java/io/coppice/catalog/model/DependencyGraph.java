package io.coppice.catalog.model;

import io.coppice.engine.collect.Lists;
import java.util.List;
import java.util.stream.Stream;

/// What depends on what. DROP, ALTER and `pg_depend` all read it, at the cost of the edges that they ask for.
public record DependencyGraph(Catalog catalog) {
    /// The edges that start at an entry or at its parts.
    public List<Dependency> from(Entry entry) {
        return Lists.map(EntryDependencies.of(entry), this::refined);
    }

    /// The edges that end at an object or at its columns.
    public List<Dependency> to(ObjectAddress object) {
        return Lists.filter(into(object.entry()), edge -> object.covers(edge.referenced()));
    }

    /// The edges that end at an entry or at any of its parts.
    public List<Dependency> into(long entry) {
        return Stream.concat(catalog.find(entry).stream(), catalog.dependentsOf(entry).stream())
                .flatMap(other -> from(other).stream())
                .filter(edge -> edge.referenced().entry() == entry)
                .toList();
    }

    /// The sequences that go with a table or with one of its columns.
    public List<Sequence> sequencesOwnedBy(ObjectAddress owner) {
        return Lists.filter(
                Lists.only(catalog.dependentsOf(owner.entry()), Sequence.class),
                sequence ->
                        sequence.owner() instanceof Sequence.Owner(long table, int column)
                                && owner.covers(ObjectAddress.column(table, column)));
    }

    /// Only its table knows that a sequence is that of an identity.
    private Dependency refined(Dependency edge) {
        ObjectAddress column = edge.referenced();
        boolean ofIdentity =
                edge.dependent().kind() == ObjectAddress.Kind.ENTRY
                        && edge.kind() == Dependency.Kind.AUTOMATIC
                        && column.kind() == ObjectAddress.Kind.COLUMN
                        && catalog.table(column.entry()).column(column.columnId()).identity()
                                != Column.Identity.NONE;
        return ofIdentity
                ? new Dependency(edge.dependent(), column, Dependency.Kind.INTERNAL)
                : edge;
    }
}
