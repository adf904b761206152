package io.coppice.engine.inverted;

import io.coppice.engine.function.Environment;
import io.coppice.engine.types.SqlType;

/// A value's hash, for a plain column beside others in one index.
record WholeValueTokens(SqlType type) implements Tokenizer {
    @Override
    public void tokenize(Object value, TokenSink tokens) {
        tokens.accept(type.hash(value));
    }

    @Override
    public boolean serves(String operator, SqlType argument) {
        return operator.equals("=") && argument.base().kind() == type.kind();
    }

    @Override
    public TokenQuery query(String operator, Object argument, Environment environment) {
        return TokenQuery.has(type.hash(argument));
    }
}
