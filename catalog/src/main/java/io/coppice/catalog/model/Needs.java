package io.coppice.catalog.model;

import java.util.stream.Stream;

/// The entries that an entry cannot be without. `Catalog.dependentsOf` answers the reverse.
public final class Needs {
    private Needs() {}

    /// Their oids, some perhaps more than once.
    public static Stream<Long> of(Entry entry) {
        return switch (entry) {
            case Database _, Comments _, ServingGroups _ -> Stream.empty();
            case Role role -> role.memberOf().stream().flatMap(Needs::rolesOf);
            case Access access -> Stream.concat(Stream.of(access.subject()), access.roles());
            case Schema schema -> Stream.of(schema.database());
            case UserType _,
                    Domain _,
                    CompositeRelation _,
                    Sequence _,
                    Routine _,
                    Operator _,
                    Extension _,
                    BaseType _,
                    View _ ->
                    referencedBy(entry);
            case Cast cast -> Stream.concat(Stream.of(cast.database()), referencedBy(cast));
            case Table table ->
                    Stream.of(
                                    referencedBy(table),
                                    table.partitionIds().stream(),
                                    table.rowSecurity().roles())
                            .flatMap(oids -> oids);
        };
    }

    private static Stream<Long> rolesOf(Role.Membership membership) {
        return Stream.of(membership.role(), membership.shownGrantor());
    }

    private static Stream<Long> referencedBy(Entry entry) {
        return EntryDependencies.of(entry).stream()
                .map(edge -> edge.referenced().entry())
                .filter(oid -> oid != entry.oid());
    }
}
