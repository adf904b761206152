package io.coppice.catalog.model;

import java.util.stream.Stream;

/// The entries that an entry cannot be without. `Catalog.dependentsOf` answers the reverse.
public final class Needs {
    private Needs() {}

    /// Their oids, some perhaps more than once.
    public static Stream<Long> of(Entry entry) {
        return switch (entry) {
            case Database _, Comments _, ServingGroups _ -> Stream.empty();
            case Role role -> role.memberOf().stream().map(Role.Membership::role);
            case Access access -> Stream.concat(Stream.of(access.subject()), access.roles());
            case Schema schema -> Stream.of(schema.database());
            case UserType type -> Stream.of(type.schema());
            case Sequence sequence ->
                    sequence.owner() == null
                            ? Stream.of(sequence.schema())
                            : Stream.of(sequence.schema(), sequence.owner().table());
            case View view ->
                    Stream.concat(
                            Stream.of(view.schema()), view.uses().stream().map(View.Use::relation));
            case Table table -> ofTable(table);
        };
    }

    private static Stream<Long> ofTable(Table table) {
        Stream<Long> referenced =
                table.constraints(Constraint.ForeignKey.class).stream()
                        .map(Constraint.ForeignKey::parent);
        return Stream.of(Stream.of(table.schema()), table.partitionIds().stream(), referenced)
                .flatMap(oids -> oids);
    }
}
