package io.coppice.sql.ast;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A query body with the clauses that apply to its whole result.
public record Query(
        With with, Body body, List<SortItem> orderBy, Limit limit, List<Locking> locking)
        implements Plannable {
    public static final int MAX_COLUMNS = 1664;

    public static SqlError tooManyColumns() {
        return SqlError.of(
                SqlState.TOO_MANY_COLUMNS, "target lists can have at most %d entries", MAX_COLUMNS);
    }

    public static Query of(Body body) {
        return new Query(With.NONE, body, List.of(), Limit.NONE, List.of());
    }

    /// `SELECT values FROM source`.
    public static Query selecting(List<Expression> values, FromItem source) {
        return of(
                new Select(
                        false,
                        List.of(),
                        values.stream().map(value -> new SelectItem(value, null)).toList(),
                        List.of(source),
                        null,
                        GroupBy.NONE,
                        null,
                        List.of()));
    }

    public sealed interface Body {}

    /// `distinctOn` is empty for a plain DISTINCT.
    public record Select(
            boolean distinct,
            List<Expression> distinctOn,
            List<SelectItem> items,
            List<FromItem> from,
            @Nullable Expression where,
            GroupBy groupBy,
            @Nullable Expression having,
            List<NamedWindow> windows)
            implements Body {}

    public record Values(List<List<Expression>> rows) implements Body {}

    public record SetOperation(Kind kind, boolean all, Query left, Query right) implements Body {
        public enum Kind {
            UNION,
            INTERSECT,
            EXCEPT
        }
    }

    /// A parenthesized query whose WITH clause must not merge with the one outside.
    public record Nested(Query query) implements Body {}

    public record NamedWindow(Name name, WindowSpec spec) {}

    public record GroupBy(boolean distinct, List<GroupItem> items) {
        public static final GroupBy NONE = new GroupBy(false, List.of());
    }

    public sealed interface GroupItem {
        /// Expressions that are grouped on together; none for `()`.
        record Keys(List<Expression> expressions) implements GroupItem {}

        record Rollup(List<Keys> units) implements GroupItem {}

        record Cube(List<Keys> units) implements GroupItem {}

        record Sets(List<GroupItem> items) implements GroupItem {}

        /// All that it names, at any depth.
        default Stream<Expression> keys() {
            return switch (this) {
                case Keys(var expressions) -> expressions.stream();
                case Rollup(var units) -> units.stream().flatMap(GroupItem::keys);
                case Cube(var units) -> units.stream().flatMap(GroupItem::keys);
                case Sets(var items) -> items.stream().flatMap(GroupItem::keys);
            };
        }
    }

    public record Limit(@Nullable Expression count, @Nullable Expression offset, boolean withTies) {
        public static final Limit NONE = new Limit(null, null, false);
    }

    /// A FOR UPDATE clause; no tables means all of them.
    public record Locking(Strength strength, List<Name> tables, Wait waiting) {
        public enum Strength {
            KEY_SHARE,
            SHARE,
            NO_KEY_UPDATE,
            UPDATE
        }

        public enum Wait {
            WAIT,
            SKIP_LOCKED,
            NOWAIT
        }
    }
}
