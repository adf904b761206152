package io.coppice.cluster.catalog;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Distribution;
import io.coppice.catalog.model.Entry;
import io.coppice.catalog.model.Needs;
import io.coppice.catalog.model.Routine;
import io.coppice.catalog.model.ServingGroups;
import io.coppice.catalog.model.Table;
import io.coppice.catalog.model.View;
import io.coppice.cluster.client.CatalogMessages.Change;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.stack.DeepStack;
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
        Optional<String> alone = flaw(committed, asMap(changes.stream()));
        return alone.isPresent() || prepared.isEmpty()
                ? alone
                : flaw(committed, asMap(Stream.concat(prepared.stream(), changes.stream())));
    }

    /// Whether some serving group might end up without the newest definition of a table.
    private static boolean missesGroup(
            Catalog committed, List<Change> prepared, List<Change> changes, List<Integer> told) {
        Predicate<Change> ofTable = Change::redefinesTable;
        for (Change change : changes) {
            if (change.after() instanceof ServingGroups groups) {
                return groups.asOf() != committed.version() || prepared.stream().anyMatch(ofTable);
            }
        }
        return changes.stream().anyMatch(ofTable)
                && (!told.containsAll(committed.servingGroups())
                        || prepared.stream().anyMatch(change -> change.oid() == ServingGroups.OID));
    }

    /// The tables that did not change agree with each other, so one of them speaks for all.
    private static boolean keepsColocations(
            Catalog catalog, List<Entry> written, Set<Long> changed) {
        Map<Long, List<Integer>> groups = new HashMap<>();
        for (Table table : Lists.only(written, Table.class)) {
            if (table.distribution() instanceof Distribution.Hashed hashed) {
                List<Integer> agreed =
                        groups.computeIfAbsent(
                                hashed.colocation(),
                                colocation -> agreedGroups(catalog, changed, table, colocation));
                if (!agreed.equals(hashed.groups())) {
                    return false;
                }
            }
        }
        return true;
    }

    private static List<Integer> agreedGroups(
            Catalog catalog, Set<Long> changed, Table table, long colocation) {
        return catalog.colocated(colocation)
                .filter(other -> !changed.contains(other.oid()))
                .findFirst()
                .orElse(table)
                .distribution()
                .groups();
    }

    private static boolean sameVersion(@Nullable Entry expected, @Nullable Entry found) {
        return (expected instanceof Table one && found instanceof Table other)
                ? one.version() == other.version()
                : isSame(expected, found);
    }

    /// A view or a function may hold a deep tree, and this runs where the log is applied.
    private static boolean isSame(@Nullable Entry expected, @Nullable Entry found) {
        return (expected instanceof View || expected instanceof Routine)
                ? DeepStack.call(() -> expected.equals(found))
                : Objects.equals(expected, found);
    }

    /// The committed catalog is sound, so only what the changes touch can be otherwise.
    private static Optional<String> flaw(Catalog committed, Map<Long, Optional<Entry>> changes) {
        Catalog catalog = committed.with(changes);
        List<Entry> written = changes.values().stream().flatMap(Optional::stream).toList();
        Optional<String> clash =
                written.stream().flatMap(entry -> catalog.clashOf(entry).stream()).findFirst();
        if (clash.isPresent()) {
            return Optional.of("Another transaction has taken the name \"" + clash.get() + "\".");
        }
        if (!keepsColocations(catalog, written, changes.keySet())) {
            return Optional.of("A shard has been moved meanwhile.");
        }
        Predicate<Long> missing = oid -> catalog.find(oid).isEmpty();
        boolean whole =
                written.stream().flatMap(Needs::of).noneMatch(missing)
                        && changes.keySet().stream()
                                .filter(missing)
                                .allMatch(oid -> catalog.dependentsOf(oid).isEmpty());
        return whole
                ? Optional.empty()
                : Optional.of("Another transaction has dropped an object that is still needed.");
    }
}
