package io.coppice.planner.bind;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.planner.algebra.CallKind;
import io.coppice.planner.algebra.Rels;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.algebra.RexTrees;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/// The names that an expression can see. Values are expressions over the row of the current query.
///
/// @param columns those that need no qualifier, in the order that `*` gives them
record Scope(
        List<RangeVariable> ranges,
        List<Field> columns,
        @Nullable Enclosing enclosing,
        Map<String, CommonTable> commonTables) {
    static final Scope EMPTY = new Scope(List.of(), List.of(), null, Map.of());

    /// A query around the current one. What is read from it becomes an argument of the current one.
    ///
    /// @param ofFunction the arguments that stand for a function's own, and so for no query's column
    record Enclosing(
            Scope scope,
            List<RexNode> arguments,
            BitSet ofFunction,
            Visibility visibility,
            @Nullable Enclosing next) {
        RexNode capture(RexNode value) {
            return Rex.outer(Lists.intern(arguments, value), Rex.type(value));
        }

        /// Whether an expression of the current query reads a column of this one, or of one around it.
        boolean isReadBy(RexNode value) {
            return RexTrees.contains(
                    value,
                    part ->
                            RexTrees.callKind(part) instanceof CallKind.Outer(int index)
                                    && !ofFunction.get(index));
        }

        int depth() {
            return next == null ? 1 : next.depth() + 1;
        }
    }

    enum Visibility {
        VISIBLE,
        HIDDEN,
        /// The items to the left in FROM.
        IF_LATERAL
    }

    Scope with(List<RangeVariable> newRanges, List<Field> newColumns) {
        return new Scope(newRanges, newColumns, enclosing, commonTables);
    }

    Scope with(RangeVariable range) {
        return with(List.of(range), range.columns());
    }

    Scope with(CommonTable table) {
        Map<String, CommonTable> all = new HashMap<>(commonTables);
        all.put(table.name(), table);
        return new Scope(ranges, columns, enclosing, all);
    }

    /// The empty scope of a query inside this one.
    Scope nested(Visibility visibility) {
        return new Scope(
                List.of(),
                List.of(),
                new Enclosing(this, new ArrayList<>(), new BitSet(), visibility, enclosing),
                commonTables);
    }

    /// This scope once it is known whether the items to the left can be seen.
    Scope lateral(boolean lateral) {
        return new Scope(
                ranges,
                columns,
                settle(enclosing, lateral ? Visibility.VISIBLE : Visibility.HIDDEN),
                commonTables);
    }

    private static @Nullable Enclosing settle(@Nullable Enclosing link, Visibility visibility) {
        return link == null || link.visibility() != Visibility.IF_LATERAL
                ? link
                : new Enclosing(
                        link.scope(),
                        link.arguments(),
                        link.ofFunction(),
                        visibility,
                        settle(link.next(), visibility));
    }

    /// The names of `outer`, a scope that encloses this one, for use here.
    Scope seeingOnly(Scope outer) {
        return new Scope(
                List.of(), List.of(), hideDownTo(enclosing, outer.enclosing), outer.commonTables);
    }

    private static @Nullable Enclosing hideDownTo(
            @Nullable Enclosing link, @Nullable Enclosing kept) {
        return link == null || (kept != null && link.depth() <= kept.depth())
                ? kept
                : new Enclosing(
                        link.scope(),
                        link.arguments(),
                        link.ofFunction(),
                        Visibility.HIDDEN,
                        hideDownTo(link.next(), kept));
    }

    /// The arguments of `query`, which was bound in this nested scope. Those that it does not read are null.
    List<RexNode> argumentsOf(RelNode query) {
        List<RexNode> captured = requireNonNull(enclosing).arguments();
        if (captured.isEmpty()) {
            return List.of();
        }
        BitSet read = Rels.outerValuesRead(query);
        return Lists.generate(
                read.length(),
                i -> read.get(i) ? captured.get(i) : Rex.nullOf(Rex.type(captured.get(i))));
    }

    /// A function's argument, which is a value of the scope that encloses all others, as this one reads it.
    RexNode functionArgument(RexNode value) {
        return capture(enclosing, value);
    }

    private static RexNode capture(@Nullable Enclosing link, RexNode value) {
        if (link == null) {
            return value;
        }
        RexNode outside = capture(link.next(), value);
        link.ofFunction().set(Lists.intern(link.arguments(), outside));
        return link.capture(outside);
    }

    @Nullable Field findColumn(String name, int position) {
        List<Field> found =
                search(
                        scope -> {
                            List<Field> matches = named(scope.columns, name);
                            return !matches.isEmpty() ? matches : hiddenNamed(name, scope);
                        });
        return found.isEmpty() ? null : only(found, name, position);
    }

    private static List<Field> hiddenNamed(String name, Scope scope) {
        return scope.ranges.stream()
                .filter(range -> range.origin() != RangeVariable.Derived.VERSION)
                .flatMap(range -> named(range.hidden(), name).stream())
                .toList();
    }

    Field column(String qualifier, String name, int position) {
        List<Field> found = search(scope -> qualifiedIn(scope, qualifier, name, position));
        if (found.isEmpty()) {
            throw missingRange(qualifier, position);
        }
        return only(found, name, position);
    }

    private static List<Field> qualifiedIn(
            Scope scope, String qualifier, String name, int position) {
        RangeVariable range = scope.ownRange(qualifier);
        Predicate<RangeVariable> rival =
                other ->
                        other.name().equals(qualifier)
                                && other.origin() != RangeVariable.Derived.VERSION;
        if (scope.ranges.stream().filter(rival).count() > 1) {
            throw SqlError.of(
                            SqlState.AMBIGUOUS_ALIAS,
                            "table reference \"%s\" is ambiguous",
                            qualifier)
                    .at(position);
        }
        List<Field> matches =
                range == null
                        ? List.of()
                        : named(Lists.concat(range.columns(), range.hidden()), name);
        if (range != null && matches.isEmpty()) {
            throw SqlError.of(
                            SqlState.UNDEFINED_COLUMN,
                            "column %s.%s does not exist",
                            qualifier,
                            name)
                    .at(position);
        }
        return matches;
    }

    /// The range variable of this name, with its values as this scope reads them.
    @Nullable RangeVariable findRange(String name) {
        RangeVariable own = ownRange(name);
        return own != null ? own : findRange(enclosing, name);
    }

    private static @Nullable RangeVariable findRange(@Nullable Enclosing link, String name) {
        if (link == null) {
            return null;
        }
        RangeVariable found =
                link.visibility() == Visibility.VISIBLE ? link.scope().ownRange(name) : null;
        found = found != null ? found : findRange(link.next(), name);
        return found == null ? null : found.map(link::capture);
    }

    SqlError missingRange(String name, int position) {
        boolean exists = ranges.stream().anyMatch(range -> isOfTable(range, name));
        for (Enclosing link = enclosing; link != null; link = link.next()) {
            exists |= link.scope().ownRange(name) != null;
        }
        return SqlError.of(
                        SqlState.UNDEFINED_TABLE,
                        "%s FROM-clause entry for table \"%s\"",
                        exists ? "invalid reference to" : "missing",
                        name)
                .at(position);
    }

    private static boolean isOfTable(RangeVariable range, String name) {
        return range.origin() instanceof RangeVariable.StoredRows rows
                && rows.table().name().equals(name);
    }

    /// The name of one of this query's own columns, for messages.
    String describe(RexNode column) {
        return ranges.stream()
                .flatMap(
                        range ->
                                range.columns().stream()
                                        .filter(field -> field.value().equals(column))
                                        .map(field -> range.name() + "." + field.name()))
                .findFirst()
                .orElse("?column?");
    }

    private @Nullable RangeVariable ownRange(String name) {
        return ranges.stream().filter(range -> range.name().equals(name)).findFirst().orElse(null);
    }

    /// What `find` gives for the innermost scope where it gives anything.
    private List<Field> search(Function<Scope, List<Field>> find) {
        List<Field> own = find.apply(this);
        return own.isEmpty() ? search(enclosing, find) : own;
    }

    private static List<Field> search(@Nullable Enclosing link, Function<Scope, List<Field>> find) {
        if (link == null) {
            return List.of();
        }
        List<Field> found =
                link.visibility() == Visibility.VISIBLE ? find.apply(link.scope()) : List.of();
        return Lists.map(
                found.isEmpty() ? search(link.next(), find) : found,
                field -> field.map(link::capture));
    }

    static List<Field> named(List<Field> fields, String name) {
        return Lists.filter(fields, field -> field.name().equals(name));
    }

    private static Field only(List<Field> found, String name, int position) {
        if (found.size() > 1) {
            throw SqlError.of(
                            SqlState.AMBIGUOUS_COLUMN, "column reference \"%s\" is ambiguous", name)
                    .at(position);
        }
        return found.getFirst();
    }
}
