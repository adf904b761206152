package io.coppice.engine.inverted;

import io.coppice.engine.function.Environment;
import io.coppice.engine.types.SqlType;
import org.jspecify.annotations.Nullable;

/// The part of an operator class that an inverted index needs. A null value has no token, and meets no condition.
public interface Tokenizer {
    /// Gives the tokens of a value in any order, perhaps more than once.
    void tokenize(Object value, TokenSink tokens);

    /// Whether it can narrow down `value operator argument`.
    boolean serves(String operator, SqlType argument);

    /// @param operator one that it [#serves]
    TokenQuery query(String operator, Object argument, Environment environment);

    /// Whether each row that the [#query] for an argument finds also meets the condition.
    default boolean isExact(Object argument) {
        return false;
    }

    /// Null if such keys are left to the summaries of chunks.
    ///
    /// @param operatorClass null for the type's default one
    static @Nullable Tokenizer of(SqlType type, @Nullable String operatorClass) {
        if (operatorClass != null && operatorClass.endsWith("_trgm_ops")) {
            return new TrigramTokens();
        }
        SqlType base = type.base();
        if (base.element() != null) {
            return new ElementTokens();
        }
        return switch (base.kind()) {
            case JSONB -> new JsonTokens(!"jsonb_path_ops".equals(operatorClass));
            case HSTORE -> new PairTokens();
            case TSVECTOR -> new LexemeTokens();
            default -> base.isComparable() ? new WholeValueTokens(base) : null;
        };
    }
}
