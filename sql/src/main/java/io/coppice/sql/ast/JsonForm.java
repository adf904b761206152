package io.coppice.sql.ast;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// The parts of the standard's JSON syntax whose meaning depends on types.
public sealed interface JsonForm {
    /// JSON_EXISTS, JSON_VALUE, JSON_QUERY, or a column of JSON_TABLE.
    record Lookup(Search search, Mode mode, TypeName type, Fallback onEmpty, Fallback onError)
            implements JsonForm {}

    /// A value with FORMAT JSON, which is a document and not a string.
    record Formatted(Expression value) implements JsonForm {}

    /// What a constructor has built as `json`, for the type that it returns. Without one, that is `jsonb` if a part is.
    record Result(Expression built, @Nullable TypeName type, boolean uniqueKeys)
            implements JsonForm {}

    record Serialized(Expression document, TypeName type) implements JsonForm {}

    /// IS JSON.
    ///
    /// @param shape `value`, `scalar`, `array` or `object`
    record Test(Expression operand, String shape, boolean uniqueKeys) implements JsonForm {}

    /// The value of a subquery that must have one column.
    record OnlyColumn(Expression.Star row) implements JsonForm {}

    /// The values of PASSING as an object.
    record Variables(List<Variable> passing) implements JsonForm {}

    record Variable(String name, Expression value) {}

    record Search(Expression document, Expression path, Variables variables) {}

    enum Mode {
        EXISTS,
        VALUE,
        /// As QUERY for a type that has parts, and otherwise as VALUE.
        COLUMN,
        QUERY,
        UNQUOTED,
        WRAPPED,
        CONDITIONAL
    }

    /// What stands in for an error or for no item.
    ///
    /// @param value that of DEFAULT
    record Fallback(Kind kind, @Nullable Expression value) {
        public static final Fallback NULL = new Fallback(Kind.NULL, null);
        public static final Fallback FALSE = new Fallback(Kind.FALSE, null);

        public enum Kind {
            ERROR,
            NULL,
            TRUE,
            FALSE,
            UNKNOWN,
            EMPTY_ARRAY,
            EMPTY_OBJECT,
            DEFAULT
        }
    }
}
