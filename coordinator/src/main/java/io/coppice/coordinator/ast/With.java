package io.coppice.coordinator.ast;

import java.util.List;

/// A WITH clause.
public record With(boolean recursive, List<Item> items) {
    public static final With NONE = new With(false, List.of());

    public record Item(
            Name name, List<String> columns, Materialization materialization, Plannable body) {}

    public enum Materialization {
        DEFAULT,
        ALWAYS,
        NEVER
    }
}
