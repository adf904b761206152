package io.coppice.catalog.print;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Catalog;
import io.coppice.catalog.model.Column;
import io.coppice.catalog.model.Definition;
import io.coppice.catalog.model.View;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.types.Keywords;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// The names that the ranges of a definition and their columns go by today. A name that a rename or a new
/// column has made ambiguous gets a number.
final class RangeNames {
    private final Catalog catalog;
    private final List<Definition.Range> ranges;
    private final Map<Integer, String> names = new HashMap<>();
    private final Map<Integer, Map<Integer, String>> columns = new HashMap<>();

    RangeNames(Catalog catalog, List<Definition.Range> ranges) {
        this.catalog = catalog;
        this.ranges = ranges;
        List<Integer> outermostFirst = Lists.range(0, ranges.size());
        outermostFirst.sort(Comparator.comparingInt(place -> ranges.get(place).scope().size()));
        Map<List<Integer>, Set<String>> taken = new HashMap<>();
        for (int place : outermostFirst) {
            Definition.Range range = ranges.get(place);
            List<Integer> scope = range.scope();
            Predicate<String> isTaken = name -> isTakenInScope(taken, scope, name);
            String name =
                    UniqueNames.free(
                            Objects.requireNonNullElse(range.alias(), ownName(range)), isTaken);
            taken.computeIfAbsent(scope, _ -> new HashSet<>()).add(name);
            names.put(place, name);
            columns.put(place, range.joined().isEmpty() ? columnsOf(range) : columnsOfJoin(range));
        }
    }

    String of(int range) {
        return requireNonNull(names.get(range));
    }

    String of(int range, int columnId) {
        return requireNonNull(requireNonNull(columns.get(range)).get(columnId));
    }

    /// Empty, or a blank and the alias.
    String alias(int place) {
        Definition.Range range = ranges.get(place);
        Collection<String> listed = requireNonNull(columns.get(place)).values();
        boolean lists =
                !listed.isEmpty() && (range.listsColumns() || renamesColumns(range, listed));
        String alias = " " + Keywords.quoteIfNeeded(of(place));
        if (lists) {
            return alias
                    + listed.stream()
                            .map(Keywords::quoteIfNeeded)
                            .collect(Collectors.joining(", ", "(", ")"));
        }
        return range.alias() != null || !of(place).equals(ownName(range)) ? alias : "";
    }

    private boolean renamesColumns(Definition.Range range, Collection<String> listed) {
        if (!range.joined().isEmpty()) {
            return !List.copyOf(listed).equals(List.copyOf(insideJoin(range).values()));
        }
        return range.relation() != 0
                && !List.copyOf(listed).equals(Lists.map(storedColumns(range), Column::name));
    }

    private String ownName(Definition.Range range) {
        return range.relation() == 0
                ? range.name()
                : catalog.findRelation(range.relation()).orElseThrow().name();
    }

    private List<Column> storedColumns(Definition.Range range) {
        return catalog.find(range.relation()).orElseThrow() instanceof View view
                ? view.columns()
                : catalog.table(range.relation()).columns();
    }

    private Map<Integer, String> columnsOf(Definition.Range range) {
        if (range.relation() == 0) {
            return new TreeMap<>(range.fixedNames());
        }
        Set<String> taken = new HashSet<>(range.reservedNames());
        taken.addAll(range.fixedNames().values());
        Map<Integer, String> named = new LinkedHashMap<>();
        for (Column column : storedColumns(range)) {
            String name = range.fixedNames().get(column.id());
            if (name == null) {
                name = UniqueNames.free(column.name(), taken::contains);
                taken.add(name);
            }
            named.put(column.id(), name);
        }
        return named;
    }

    /// The columns that it had keep their names before the new ones are given theirs.
    private Map<Integer, String> columnsOfJoin(Definition.Range join) {
        Set<String> taken =
                new HashSet<>(Lists.concat(join.reservedNames(), join.fixedNames().values()));
        Map<Integer, String> named = insideJoin(join);
        for (int id : new TreeSet<>(named.keySet())) {
            String name = join.fixedNames().get(id);
            if (name == null) {
                name = UniqueNames.free(requireNonNull(named.get(id)), taken::contains);
                taken.add(name);
            }
            named.put(id, name);
        }
        return named;
    }

    /// The columns that a join has today, as its sides name them.
    private Map<Integer, String> insideJoin(Definition.Range join) {
        Map<Integer, String> named = new LinkedHashMap<>();
        int nextId = 1 + join.joined().stream().mapToInt(part -> part.ids().size()).sum();
        for (Definition.JoinPart part : join.joined()) {
            if (part.range() == Definition.JoinPart.MERGED) {
                part.ids()
                        .values()
                        .forEach(id -> named.put(id, requireNonNull(join.fixedNames().get(id))));
                continue;
            }
            for (Map.Entry<Integer, String> column :
                    requireNonNull(columns.get(part.range())).entrySet()) {
                Integer id = part.ids().get(column.getKey());
                named.put(id == null ? nextId++ : id, column.getValue());
            }
        }
        named.remove(0);
        return named;
    }

    private static boolean isTakenInScope(
            Map<List<Integer>, Set<String>> taken, List<Integer> scope, String name) {
        return IntStream.rangeClosed(0, scope.size())
                .anyMatch(
                        depth ->
                                taken.getOrDefault(scope.subList(0, depth), Set.of())
                                        .contains(name));
    }
}
