package io.coppice.sql.ast;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// A value expression. Forms that are only another spelling of a call (`LIKE`, `EXTRACT`, `TRIM`,
/// `AT TIME ZONE`) arrive as that operator or function.
public sealed interface Expression {
    int position();

    /// `text` is the digits, the string's content, `true` or `false`; empty for NULL.
    record Literal(Literal.Kind kind, String text, int position) implements Expression {
        public enum Kind {
            NULL,
            BOOLEAN,
            INTEGER,
            DECIMAL,
            STRING
        }

        public static Literal string(String text, int position) {
            return new Literal(Literal.Kind.STRING, text, position);
        }
    }

    /// `$1` has the number 1.
    record Parameter(int number, int position) implements Expression {}

    record ColumnRef(List<String> names, int position) implements Expression {}

    /// `*` or `table.*`.
    record Star(List<String> qualifier, int position) implements Expression {}

    /// A prefix operator has no left operand.
    ///
    /// @param inCatalog whether it is written as `OPERATOR(pg_catalog.name)`
    record Operator(
            String name,
            @Nullable Expression left,
            Expression right,
            boolean inCatalog,
            int position)
            implements Expression {
        public Operator(String name, @Nullable Expression left, Expression right, int position) {
            this(name, left, right, false, position);
        }
    }

    record And(List<Expression> operands, int position) implements Expression {}

    record Or(List<Expression> operands, int position) implements Expression {}

    record Not(Expression operand, int position) implements Expression {}

    record Is(Expression operand, Test test, boolean negated, int position) implements Expression {
        public enum Test {
            NULL,
            TRUE,
            FALSE,
            UNKNOWN
        }
    }

    record IsDistinct(Expression left, Expression right, boolean negated, int position)
            implements Expression {}

    record Between(
            Expression operand,
            Expression low,
            Expression high,
            boolean symmetric,
            boolean negated,
            int position)
            implements Expression {}

    record InList(Expression operand, List<Expression> values, boolean negated, int position)
            implements Expression {}

    /// `left operator ANY (array)`, or ALL.
    record QuantifiedArray(
            Expression left, String operator, boolean all, Expression array, int position)
            implements Expression {}

    /// `left operator ANY (query)`, or ALL. IN is `= ANY`.
    record QuantifiedQuery(Expression left, String operator, boolean all, Query query, int position)
            implements Expression {}

    record Exists(Query query, int position) implements Expression {}

    record ScalarQuery(Query query, int position) implements Expression {}

    record ArrayQuery(Query query, int position) implements Expression {}

    record Case(
            @Nullable Expression operand,
            List<When> branches,
            @Nullable Expression otherwise,
            int position)
            implements Expression {
        public record When(Expression condition, Expression result) {}
    }

    /// The forms that look like calls but choose among their arguments.
    record Choice(Choice.Kind kind, List<Expression> arguments, int position)
            implements Expression {
        public enum Kind {
            COALESCE,
            NULLIF,
            GREATEST,
            LEAST
        }
    }

    record Cast(Expression operand, TypeName type, int position) implements Expression {}

    record Collate(Expression operand, String collation, int position) implements Expression {}

    /// A call of a plain, aggregate or window function.
    ///
    /// @param variadic whether the last argument is an array marked VARIADIC
    record Call(
            QualifiedName name,
            List<Expression> arguments,
            boolean variadic,
            Aggregation aggregation,
            @Nullable WindowSpec over)
            implements Expression {
        public static Call of(String name, List<Expression> arguments, int position) {
            return new Call(
                    new QualifiedName(null, "pg_catalog", name, position),
                    arguments,
                    false,
                    Aggregation.NONE,
                    null);
        }

        @Override
        public int position() {
            return name.position();
        }
    }

    /// The parts of a call that only an aggregate may have.
    record Aggregation(
            boolean star,
            boolean distinct,
            List<SortItem> orderBy,
            boolean withinGroup,
            @Nullable Expression filter) {
        public static final Aggregation NONE =
                new Aggregation(false, false, List.of(), false, null);
    }

    /// `name => value`, among a call's arguments.
    record NamedArgument(String name, Expression value, int position) implements Expression {}

    /// A form such as `CURRENT_DATE` or `TRIM`: another expression, with its own column name and spelling.
    record Keyword(String name, Expression meaning, List<Piece> spelling, int position)
            implements Expression {}

    /// It stands only inside a [Keyword], or in the query of a JSON_TABLE.
    record Json(JsonForm form, int position) implements Expression {}

    record Grouping(List<Expression> arguments, int position) implements Expression {}

    record ArrayConstructor(List<Expression> elements, int position) implements Expression {}

    record RowConstructor(List<Expression> fields, int position) implements Expression {}

    record Subscript(Expression operand, Expression index, int position) implements Expression {}

    /// `(a[1])` before another subscript, which then starts a run of its own. No other parentheses are kept.
    record Parenthesized(Expression operand, int position) implements Expression {}

    record Slice(
            Expression operand,
            @Nullable Expression lower,
            @Nullable Expression upper,
            int position)
            implements Expression {}

    /// `(operand).field`; a null field is `*`.
    record FieldSelection(Expression operand, @Nullable String field, int position)
            implements Expression {}

    /// `operand:a.b[0]`. Each step is a key or an index.
    record VariantPath(Expression operand, List<Expression> steps, int position)
            implements Expression {}

    /// DEFAULT, in the place of a column's value.
    record Default(int position) implements Expression {}
}
