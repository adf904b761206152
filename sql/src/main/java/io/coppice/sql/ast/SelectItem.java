package io.coppice.sql.ast;

import org.jspecify.annotations.Nullable;

/// One entry of a select list or of RETURNING.
public record SelectItem(Expression expression, @Nullable String alias) {}
