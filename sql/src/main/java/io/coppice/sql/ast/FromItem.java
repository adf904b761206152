package io.coppice.sql.ast;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// A source of rows in FROM.
public sealed interface FromItem {
    /// `only` leaves out a table's partitions.
    record Table(QualifiedName name, boolean only, @Nullable Alias alias) implements FromItem {}

    /// `table TABLESAMPLE method (percent) REPEATABLE (seed)`.
    record Sample(Table table, Expression percent, @Nullable Expression seed) implements FromItem {}

    /// `spelling` is empty, unless the query is what a form such as JSON_TABLE means.
    record Subquery(Query query, boolean lateral, @Nullable Alias alias, List<Piece> spelling)
            implements FromItem {
        public Subquery(Query query, boolean lateral, @Nullable Alias alias) {
            this(query, lateral, alias, List.of());
        }
    }

    /// One function, or the several of ROWS FROM.
    record Functions(List<Expression> calls, boolean ordinality, @Nullable Alias alias)
            implements FromItem {}

    record Join(
            Kind kind, FromItem left, FromItem right, Condition condition, @Nullable Alias alias)
            implements FromItem {
        public enum Kind {
            INNER,
            LEFT,
            RIGHT,
            FULL
        }
    }

    sealed interface Condition {
        record Cross() implements Condition {}

        record Natural() implements Condition {}

        record On(Expression expression) implements Condition {}

        record Using(List<Name> columns, @Nullable String alias) implements Condition {}
    }

    /// `types` is empty unless the columns of a function's record are being defined.
    record Alias(String name, List<String> columns, List<TypeName> types) {}
}
