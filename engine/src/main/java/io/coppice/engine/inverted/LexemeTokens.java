package io.coppice.engine.inverted;

import io.coppice.engine.function.Environment;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TsQuery;
import io.coppice.engine.types.TsVector;
import java.util.Arrays;
import java.util.List;

/// The lexemes of a `tsvector`, each with a zero byte after it.
record LexemeTokens() implements Tokenizer {
    @Override
    public void tokenize(Object value, TokenSink tokens) {
        new TsVector((Bytes) value).lexemes().forEach(lexeme -> tokens.accept(tokenOf(lexeme)));
    }

    private static Bytes tokenOf(Bytes lexeme) {
        return Bytes.of(Arrays.copyOf(lexeme.toArray(), lexeme.length() + 1));
    }

    @Override
    public boolean serves(String operator, SqlType argument) {
        return operator.equals("@@") || operator.equals("@@@");
    }

    @Override
    public TokenQuery query(String operator, Object argument, Environment environment) {
        TsQuery.Node root = ((TsQuery) argument).root();
        return root == null ? TokenQuery.noRow() : toMatch(root);
    }

    private static TokenQuery toMatch(TsQuery.Node node) {
        return switch (node) {
            case TsQuery.Lexeme(Bytes text, boolean prefix, _) ->
                    prefix ? new TokenQuery.Has(0, text, false) : TokenQuery.has(tokenOf(text));
            case TsQuery.Not _ -> TokenQuery.everyRow();
            case TsQuery.Or(var left, var right) ->
                    TokenQuery.anyOf(List.of(toMatch(left), toMatch(right)));
            case TsQuery.Binary both ->
                    TokenQuery.allOf(List.of(toMatch(both.left()), toMatch(both.right())));
        };
    }

    @Override
    public boolean isExact(Object argument) {
        TsQuery.Node root = ((TsQuery) argument).root();
        return root != null && needsOnlyLexemes(root);
    }

    private static boolean needsOnlyLexemes(TsQuery.Node node) {
        return switch (node) {
            case TsQuery.Lexeme lexeme -> lexeme.weights() == 0;
            case TsQuery.Not _, TsQuery.Phrase _ -> false;
            case TsQuery.Binary both ->
                    needsOnlyLexemes(both.left()) && needsOnlyLexemes(both.right());
        };
    }
}
