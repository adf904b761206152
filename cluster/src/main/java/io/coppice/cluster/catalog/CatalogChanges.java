package io.coppice.cluster.catalog;

import io.coppice.catalog.model.Access;
import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Comments;
import io.coppice.catalog.model.Constraint;
import io.coppice.catalog.model.Database;
import io.coppice.catalog.model.Distribution;
import io.coppice.catalog.model.Entry;
import io.coppice.catalog.model.Role;
import io.coppice.catalog.model.Schema;
import io.coppice.catalog.model.Sequence;
import io.coppice.catalog.model.ServingGroups;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.UserType;
import io.coppice.catalog.model.View;
import io.coppice.cluster.client.CatalogMessages.Change;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Checks a transaction's DDL against what others have committed or prepared. Locks keep most rivals
/// apart; this is the guarantee that holds when a lock was lost with its node.
final class CatalogChanges {
    private CatalogChanges() {}

    static Map<Long, Optional<Entry>> asMap(Stream<Change> changes) {
        return changes.collect(
                Collectors.toMap(Change::oid, change -> Optional.ofNullable(change.after())));
    }

    /// Why the changes cannot commit, whichever of the prepared ones do.
    ///
    /// @param told the groups that have heard of them

    static Optional<String> conflict(
            Catalog committed, List<Change> prepared, List<Change> changes, List<Integer> told) {
        if (missesGroup(committed, prepared, changes, told)) {
            return Optional.of("A replica group has been added meanwhile.");
        }
        Set<Long> held = prepared.stream().map(Change::oid).collect(Collectors.toSet());
        for (Change change : changes) {
            if (held.contains(change.oid())
                    || !sameVersion(change.before(), committed.find(change.oid()).orElse(null))) {
                return Optional.of(
                        "Another transaction has changed an object that this one changes.");
            }
        }
        return flaw(committed.with(asMap(changes.stream())))
                .or(
                        () ->
                                prepared.isEmpty()
                                        ? Optional.empty()
                                        : flaw(
                                                committed.with(
                                                        asMap(
                                                                Stream.concat(
                                                                        prepared.stream(),
                                                                        changes.stream())))));
    }

    /// Whether some serving group might end up without the newest definition of a table.
    private static boolean missesGroup(
            Catalog committed, List<Change> prepared, List<Change> changes, List<Integer> told) {
        Predicate<Change> ofTable =
                change -> change.before() instanceof Table || change.after() instanceof Table;
        for (Change change : changes) {
            if (change.after() instanceof ServingGroups groups) {
                return groups.asOf() != committed.version() || prepared.stream().anyMatch(ofTable);
            }
        }
        return changes.stream().anyMatch(ofTable)
                && (!told.containsAll(committed.servingGroups())
                        || prepared.stream().anyMatch(change -> change.oid() == ServingGroups.OID));
    }

    private static boolean keepsColocations(Catalog catalog) {
        Map<Long, List<Integer>> groups = new HashMap<>();
        return catalog.all(Table.class).stream()
                .allMatch(
                        table ->
                                !(table.distribution() instanceof Distribution.Hashed hashed)
                                        || groups.computeIfAbsent(
                                                        hashed.colocation(), _ -> hashed.groups())
                                                .equals(hashed.groups()));
    }

    private static boolean sameVersion(@Nullable Entry expected, @Nullable Entry found) {
        return (expected instanceof Table one && found instanceof Table other)
                ? one.version() == other.version()
                : Objects.equals(expected, found);
    }

    private static Optional<String> flaw(Catalog catalog) {
        if (!catalog.clashes().isEmpty()) {
            return Optional.of(
                    "Another transaction has taken the name \""
                            + catalog.clashes().getFirst()
                            + "\".");
        }
        if (!keepsColocations(catalog)) {
            return Optional.of("A shard has been moved meanwhile.");
        }
        boolean whole =
                catalog.all(Entry.class).stream()
                        .flatMap(CatalogChanges::needs)
                        .allMatch(oid -> catalog.find(oid).isPresent());
        return whole
                ? Optional.empty()
                : Optional.of("Another transaction has dropped an object that is still needed.");
    }

    private static Stream<Long> needs(Entry entry) {
        return switch (entry) {
            case Database _, Comments _, ServingGroups _ -> Stream.empty();
            case Role role -> role.memberOf().stream().map(Role.Membership::role);
            case Access access -> Stream.concat(Stream.of(access.subject()), access.roles());
            case Schema schema -> Stream.of(schema.database());
            case Sequence sequence -> Stream.of(sequence.schema());
            case UserType type -> Stream.of(type.schema());
            case View view ->
                    Stream.concat(
                            Stream.of(view.schema()), view.uses().stream().map(View.Use::relation));
            case Table table ->
                    Stream.of(
                                    Stream.of(table.schema()),
                                    table.partitionIds().stream(),
                                    table.constraints(Constraint.ForeignKey.class).stream()
                                            .map(Constraint.ForeignKey::parent))
                            .flatMap(oids -> oids);
        };
    }
}
