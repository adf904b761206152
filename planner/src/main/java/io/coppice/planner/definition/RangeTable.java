package io.coppice.planner.definition;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Definition;
import io.coppice.catalog.model.ObjectAddress;
import io.coppice.catalog.model.Sequence;
import io.coppice.catalog.model.Term;
import io.coppice.catalog.print.UniqueNames;
import io.coppice.engine.collect.Lists;
import io.coppice.planner.bind.BindTrace;
import io.coppice.planner.bind.ColumnSource;
import io.coppice.planner.bind.Field;
import io.coppice.planner.bind.NameResolver;
import io.coppice.sql.ast.FromItem;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// The items of FROM in a definition that is being written, and the references to their columns.
final class RangeTable {
    private static final class Draft {
        private final int number;
        private final long relation;
        private final String name;
        private final @Nullable String alias;
        private final List<Integer> scope;
        private final List<Field> columns;
        private final Map<Integer, String> fixedNames = new TreeMap<>();
        private final Set<String> reservedNames = new TreeSet<>();
        private boolean listsColumns;
        private List<Part> parts = List.of();

        Draft(
                int number,
                long relation,
                String name,
                @Nullable String alias,
                List<Integer> scope,
                List<Field> columns) {
            this.number = number;
            this.relation = relation;
            this.name = name;
            this.alias = alias;
            this.scope = scope;
            this.columns = columns;
        }

        int idAt(int place) {
            return relation == 0 ? place + 1 : columns.get(place).columnId();
        }

        List<Part> ownParts() {
            return Lists.filter(parts, part -> part.name() != null);
        }
    }

    /// A column of a join, with the range that it comes from unless USING has merged it.
    ///
    /// @param name null for the end of the range's columns
    private record Part(@Nullable String name, @Nullable Draft range, int place) {}

    private final BindTrace trace;
    private final Consumer<ObjectAddress> references;
    private final List<Draft> drafts = new ArrayList<>();
    private final IdentityHashMap<FromItem, Draft> byItem = new IdentityHashMap<>();
    private final IdentityHashMap<FromItem.Condition, Draft> usingAliases = new IdentityHashMap<>();
    private final List<Integer> scope = new ArrayList<>();
    private int queries;
    private boolean hasOneRange;
    private boolean qualifiesAll;

    RangeTable(BindTrace trace, Consumer<ObjectAddress> references) {
        this.trace = trace;
        this.references = references;
    }

    List<Definition.Range> build() {
        return drafts.stream()
                .map(
                        draft ->
                                new Definition.Range(
                                        draft.relation,
                                        draft.name,
                                        draft.alias,
                                        draft.scope,
                                        draft.fixedNames,
                                        List.copyOf(draft.reservedNames),
                                        draft.listsColumns,
                                        joinParts(draft.parts)))
                .toList();
    }

    private static List<Definition.JoinPart> joinParts(List<Part> parts) {
        List<Definition.JoinPart> runs = new ArrayList<>();
        Map<Integer, Integer> ids = new TreeMap<>();
        int id = 0;
        for (Part part : parts) {
            Draft range = part.range();
            if (range == null) {
                runs.add(new Definition.JoinPart(Definition.JoinPart.MERGED, Map.of(0, ++id)));
            } else if (part.name() != null) {
                ids.put(range.idAt(part.place()), ++id);
            } else {
                for (int place = 0; place < range.columns.size(); place++) {
                    ids.putIfAbsent(range.idAt(place), 0);
                }
                runs.add(new Definition.JoinPart(range.number, ids));
                ids = new TreeMap<>();
            }
        }
        return runs;
    }

    void enterQuery() {
        scope.add(queries++);
    }

    void leaveQuery() {
        scope.removeLast();
    }

    /// Whether what is being written stands in a query, and not in a table's definition.
    boolean inQuery() {
        return !scope.isEmpty();
    }

    /// Registers the items of a FROM clause, before anything refers to them.
    void declare(List<FromItem> from) {
        from.forEach(this::declare);
        if (scope.size() == 1) {
            hasOneRange = from.size() == 1 && !(from.getFirst() instanceof FromItem.Join);
        }
    }

    private List<Draft> declare(FromItem item) {
        return switch (item) {
            case FromItem.Table table -> List.of(named(item, table));
            case FromItem.Sample sample -> List.of(named(item, sample.table()));
            case FromItem.Subquery query -> {
                String name = query.alias() == null ? "unnamed_subquery" : query.alias().name();
                yield List.of(add(item, 0, "", name, query.alias()));
            }
            case FromItem.Functions calls -> {
                Draft draft =
                        add(
                                item,
                                0,
                                "",
                                requireNonNull(trace.ranges.get(item)).name(),
                                calls.alias());
                draft.listsColumns = true;
                yield List.of(draft);
            }
            case FromItem.Join join ->
                    join.alias() == null
                            ? declareSides(join)
                            : List.of(aliased(join, join.alias()));
        };
    }

    private Draft aliased(FromItem.Join join, FromItem.Alias alias) {
        if (isReadWhole(join)) {
            Draft query = add(join, 0, "", alias.name(), alias);
            query.listsColumns = true;
            return query;
        }
        declareSides(join);
        Draft draft = add(join, 0, "", alias.name(), alias);
        draft.parts = partsOf(join);
        List<Part> own = draft.ownParts();
        draft.fixedNames
                .keySet()
                .removeIf(id -> id > alias.columns().size() && own.get(id - 1).range() != null);
        return draft;
    }

    private List<Part> partsOf(FromItem.Join join) {
        List<String> merged =
                Lists.map(
                        trace.joinColumns.getOrDefault(join.condition(), List.of()),
                        pair -> pair.getFirst().name());
        List<Part> sides = Lists.concat(partsOfSide(join.left()), partsOfSide(join.right()));
        return Lists.concat(
                Lists.map(merged, name -> new Part(name, null, 0)),
                Lists.filter(sides, part -> !merged.contains(part.name())));
    }

    private List<Part> partsOfSide(FromItem side) {
        if (side instanceof FromItem.Join join && join.alias() == null) {
            return partsOf(join);
        }
        Draft draft = draftOf(side);
        List<Part> parts =
                Lists.generate(
                        draft.columns.size(),
                        place -> new Part(draft.columns.get(place).name(), draft, place));
        return Lists.append(parts, new Part(null, draft, 0));
    }

    /// The row of such a join must not grow with its tables, so it is written as a query with a select list.
    boolean isReadWhole(FromItem.Join join) {
        return trace.wholeRows.values().stream()
                .flatMap(row -> row.columns().stream())
                .anyMatch(
                        column ->
                                column.source() instanceof ColumnSource.Item source
                                        && source.item().equals(join));
    }

    /// Starts the query that stands for a join that [#isReadWhole].
    void enterJoin(FromItem.Join join) {
        enterQuery();
        declareSides(join);
    }

    private List<Draft> declareSides(FromItem.Join join) {
        List<Draft> inside = Lists.concat(declare(join.left()), declare(join.right()));
        for (List<Field> pair : trace.joinColumns.getOrDefault(join.condition(), List.of())) {
            String name = pair.getFirst().name();
            inside.forEach(draft -> draft.reservedNames.add(name));
            pair.forEach(side -> fix(side, name));
        }
        if (join.condition() instanceof FromItem.Condition.Using(_, var alias) && alias != null) {
            Draft draft = new Draft(drafts.size(), 0, "", alias, List.copyOf(scope), List.of());
            drafts.add(draft);
            usingAliases.put(join.condition(), draft);
        }
        return inside;
    }

    private Draft named(FromItem item, FromItem.Table table) {
        String name = table.name().name();
        String alias = table.alias() == null ? null : table.alias().name();
        if (!(trace.relations.get(table.name()) instanceof NameResolver.Stored(var relation))) {
            return add(item, 0, name, alias, table.alias());
        }
        return relation instanceof Sequence
                ? add(item, 0, "", Objects.requireNonNullElse(alias, name), table.alias())
                : add(item, relation.oid(), "", alias, table.alias());
    }

    private Draft add(
            FromItem item,
            long relation,
            String name,
            @Nullable String alias,
            FromItem.@Nullable Alias written) {
        List<Field> columns = requireNonNull(trace.ranges.get(item)).columns();
        Draft draft = new Draft(drafts.size(), relation, name, alias, List.copyOf(scope), columns);
        int renamed = written == null ? 0 : written.columns().size();
        draft.listsColumns = renamed > 0;
        Set<String> taken = new HashSet<>(Field.names(columns));
        Set<String> given = new HashSet<>();
        for (int place = 0; place < (relation == 0 ? columns.size() : renamed); place++) {
            String column = columns.get(place).name();
            if (!given.add(column)) {
                column = UniqueNames.free(column, taken::contains);
                taken.add(column);
                draft.listsColumns = true;
            }
            draft.fixedNames.put(draft.idAt(place), column);
        }
        drafts.add(draft);
        byItem.put(item, draft);
        return draft;
    }

    /// A column that USING names keeps that name.
    private void fix(Field column, String name) {
        if (column.source() instanceof ColumnSource.Item(var item, int place)) {
            Draft draft = draftOf(item);
            String before = draft.fixedNames.put(draft.idAt(place), name);
            draft.listsColumns |= before != null && !before.equals(name);
            use(draft, place);
        } else if (column.source() instanceof ColumnSource.Merged merged) {
            merged.sides().forEach(side -> fix(side, name));
        }
    }

    int numberOf(FromItem item) {
        return draftOf(item).number;
    }

    /// That of the alias of a join's USING, if it has one.
    Optional<Integer> usingAliasOf(FromItem.Join join) {
        return Optional.ofNullable(usingAliases.get(join.condition())).map(draft -> draft.number);
    }

    /// That of the innermost alias of USING which was written with this name.
    Optional<Integer> usingAliasNamed(String name) {
        return usingAliases.values().stream()
                .filter(draft -> name.equals(draft.alias) && scope.contains(draft.scope.getLast()))
                .max(
                        Comparator.comparingInt((Draft draft) -> draft.scope.size())
                                .thenComparingInt(draft -> draft.number))
                .map(draft -> draft.number);
    }

    /// That of the current query's item which was written with this name.
    int numberOf(String name) {
        return byItem.entrySet().stream()
                .filter(item -> item.getValue().scope.equals(scope))
                .filter(item -> requireNonNull(trace.ranges.get(item.getKey())).name().equals(name))
                .findFirst()
                .orElseThrow()
                .getValue()
                .number;
    }

    /// Only the columns of the outermost query's only item go without its name.
    boolean qualifies() {
        return qualifiesAll || !hasOneRange || scope.size() > 1;
    }

    void qualifyAll() {
        qualifiesAll = true;
    }

    /// Whether the current query, or one around it, has an item of FROM.
    boolean anyInScope() {
        return Lists.any(drafts, draft -> scope.contains(draft.scope.getLast()));
    }

    /// A column as the target of an assignment, which no name qualifies.
    Term.ColumnRef bareColumn(ColumnSource.Item source) {
        Term.ColumnRef column = column(source, List.of());
        return new Term.ColumnRef(column.range(), column.id(), false, List.of());
    }

    Term.ColumnRef column(ColumnSource.Item source, List<String> rivals) {
        Draft draft = draftOf(source.item());
        use(draft, source.place());
        return new Term.ColumnRef(
                draft.number,
                draft.idAt(source.place()),
                qualifies(),
                qualifies() ? List.of() : rivals);
    }

    private void use(Draft draft, int place) {
        if (draft.relation != 0) {
            references.accept(ObjectAddress.column(draft.relation, draft.idAt(place)));
        } else if (!draft.parts.isEmpty()
                && draft.ownParts().get(place) instanceof Part(_, var side, int there)
                && side != null) {
            use(side, there);
        }
    }

    /// Whether a column that USING has merged can go by its bare name. If so, no other column of the query may take that.
    boolean reserve(Field merged) {
        List<List<Field>> pairs =
                trace.joinColumns.values().stream().flatMap(List::stream).toList();
        if (Lists.any(
                pairs,
                pair -> Lists.any(pair, side -> Objects.equals(side.source(), merged.source())))) {
            return false;
        }
        Set<Draft> sides = new HashSet<>(rangesOf(List.of(merged)));
        for (boolean grew = true; grew; ) {
            grew = false;
            for (List<Field> pair : pairs) {
                List<Draft> joined = rangesOf(pair);
                grew |=
                        pair.getFirst().name().equals(merged.name())
                                && Lists.any(joined, sides::contains)
                                && sides.addAll(joined);
            }
        }
        List<Draft> own = Lists.filter(drafts, draft -> draft.scope.equals(scope));
        List<Draft> holders =
                Lists.filter(own, draft -> draft.fixedNames.containsValue(merged.name()));
        if (!sides.equals(Set.copyOf(holders))) {
            return false;
        }
        own.forEach(draft -> draft.reservedNames.add(merged.name()));
        return true;
    }

    private List<Draft> rangesOf(List<Field> columns) {
        List<Draft> found = new ArrayList<>();
        for (Field column : columns) {
            if (column.source() instanceof ColumnSource.Merged merged) {
                found.addAll(rangesOf(merged.sides()));
            } else if (column.source() instanceof ColumnSource.Item source
                    && byItem.containsKey(source.item())) {
                found.add(draftOf(source.item()));
            }
        }
        return found;
    }

    private Draft draftOf(FromItem item) {
        return requireNonNull(byItem.get(item));
    }
}
