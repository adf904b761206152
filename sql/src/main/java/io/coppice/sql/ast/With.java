package io.coppice.sql.ast;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// A WITH clause.
public record With(boolean recursive, List<Item> items) {
    public static final With NONE = new With(false, List.of());

    public record Item(
            Name name,
            List<String> columns,
            Materialization materialization,
            Plannable body,
            @Nullable Search search,
            @Nullable Cycle cycle) {}

    /// `SEARCH DEPTH FIRST BY columns SET sequence`, or BREADTH.
    public record Search(boolean depthFirst, List<Name> columns, String sequence) {}

    /// `CYCLE columns SET mark TO yes DEFAULT no USING path`.
    public record Cycle(
            List<Name> columns, String mark, Expression yes, Expression no, String path) {}

    public enum Materialization {
        DEFAULT,
        ALWAYS,
        NEVER
    }
}
