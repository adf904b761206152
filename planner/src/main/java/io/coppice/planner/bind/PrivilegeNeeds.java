package io.coppice.planner.bind;

import io.coppice.catalog.model.Privilege;
import io.coppice.engine.collect.Lists;
import io.coppice.planner.access.RequiredPrivilege;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Collects the privileges that a statement takes: one for each object and kind, with all the columns that it is for.
final class PrivilegeNeeds {
    private final Map<RequiredPrivilege, RequiredPrivilege> needs = new LinkedHashMap<>();

    /// The relations in use, each with what else it takes once one of its columns is read.
    private final Map<Long, List<RequiredPrivilege>> relations = new HashMap<>();

    void add(RequiredPrivilege need) {
        needs.merge(need.on(null), need, PrivilegeNeeds::both);
    }

    private static RequiredPrivilege both(RequiredPrivilege one, RequiredPrivilege other) {
        Set<Integer> first = one.columns();
        Set<Integer> second = other.columns();
        if (first == null || second == null) {
            return one.on(null);
        }
        return first.containsAll(second) ? one : one.on(Set.copyOf(Lists.concat(first, second)));
    }

    /// From here on, reading a column of the relation takes SELECT on that column, and `further`.
    void watch(long relation, List<RequiredPrivilege> further) {
        relations.merge(relation, further, Lists::concat);
    }

    /// @param view whose owner reads the column, or null for the statement's role
    void noteRead(Field column, @Nullable Long view) {
        List<RequiredPrivilege> further = relations.get(column.tableOid());
        if (further != null) {
            add(
                    new RequiredPrivilege(
                            column.tableOid(), Privilege.SELECT, view, Set.of(column.columnId())));
            further.forEach(this::add);
        }
    }

    Set<RequiredPrivilege> all() {
        return new LinkedHashSet<>(needs.values());
    }
}
