package io.coppice.planner.bind;

import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.Query;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// The names that PostgreSQL gives result columns without an alias.
public final class ColumnNames {
    private ColumnNames() {}

    public static String of(Expression expression) {
        String own = strong(expression);
        return own != null
                ? own
                : switch (expression) {
                    case Expression.Cast cast -> cast.type().name().name();
                    case Expression.Case _ -> "case";
                    case Expression.Collate collate -> of(collate.operand());
                    case Expression.Subscript subscript -> of(subscript.operand());
                    case Expression.Parenthesized inner -> of(inner.operand());
                    case Expression.Slice slice -> of(slice.operand());
                    default -> "?column?";
                };
    }

    /// A name that shows through a cast or a CASE around it.
    private static @Nullable String strong(Expression expression) {
        return switch (expression) {
            case Expression.ColumnRef column -> column.names().getLast();
            case Expression.Call call -> call.name().name();
            case Expression.Keyword keyword -> keyword.name();
            case Expression.Choice choice -> choice.kind().name().toLowerCase(Locale.ROOT);
            case Expression.FieldSelection selection -> selection.field();
            case Expression.Cast cast -> strong(cast.operand());
            case Expression.Collate collate -> strong(collate.operand());
            case Expression.Subscript subscript -> strong(subscript.operand());
            case Expression.Parenthesized inner -> strong(inner.operand());
            case Expression.Slice slice -> strong(slice.operand());
            case Expression.Case choice ->
                    choice.otherwise() == null ? null : strong(choice.otherwise());
            case Expression.ScalarQuery(Query(_, Query.Select select, _, _, _), _)
                    when !select.items().isEmpty() ->
                    Objects.requireNonNullElseGet(
                            select.items().getFirst().alias(),
                            () -> of(select.items().getFirst().expression()));
            case Expression.Exists _ -> "exists";
            case Expression.ArrayConstructor _, Expression.ArrayQuery _ -> "array";
            case Expression.RowConstructor _ -> "row";
            case Expression.Grouping _ -> "grouping";
            default -> null;
        };
    }
}
