package io.coppice.sql.ast;

/// One key of ORDER BY or of an index. `nullsFirst` has its default applied.
public record SortItem(Expression expression, boolean descending, boolean nullsFirst) {}
