package io.coppice.engine.inverted;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.function.Environment;
import io.coppice.engine.function.extension.TrigramFunctions.Threshold;
import io.coppice.engine.function.extension.Trigrams;
import io.coppice.engine.regex.RequiredText;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/// The [Trigrams] of a text.
record TrigramTokens() implements Tokenizer {
    private static final Set<String> OPERATORS =
            Set.of("~~", "~~*", "~", "~*", "=", "%", "%>", "%>>");

    @Override
    public void tokenize(Object value, TokenSink tokens) {
        for (int trigram : Trigrams.withRepeats(value.toString())) {
            tokens.accept(tokenOf(trigram));
        }
    }

    private static Bytes tokenOf(int trigram) {
        return Bytes.of(new byte[] {(byte) (trigram >> 16), (byte) (trigram >> 8), (byte) trigram});
    }

    @Override
    public boolean serves(String operator, SqlType argument) {
        TypeKind kind = argument.base().kind();
        return OPERATORS.contains(operator)
                && (kind == TypeKind.TEXT || kind == TypeKind.VARCHAR || kind == TypeKind.CITEXT);
    }

    @Override
    public TokenQuery query(String operator, Object argument, Environment environment) {
        String text = argument.toString();
        return switch (operator) {
            case "~~", "~~*" -> like(text);
            case "~", "~*" -> containing(RequiredText.of(text, operator.endsWith("*")));
            case "=" -> TokenQuery.allOf(each(Trigrams.of(text)));
            case "%" -> similar(text, Threshold.SIMILARITY.in(environment));
            case "%>" -> similar(text, Threshold.WORD.in(environment));
            default -> similar(text, Threshold.STRICT_WORD.in(environment));
        };
    }

    private static TokenQuery like(String pattern) {
        List<TokenQuery> trigrams = new ArrayList<>();
        StringBuilder run = new StringBuilder();
        boolean starts = true;
        for (int at = 0; at < pattern.length(); at++) {
            char next = pattern.charAt(at);
            if (next == '%' || next == '_') {
                trigrams.addAll(each(Trigrams.ofPart(run.toString(), starts, false)));
                run.setLength(0);
                starts = false;
            } else {
                run.append(next == '\\' && at + 1 < pattern.length() ? pattern.charAt(++at) : next);
            }
        }
        trigrams.addAll(each(Trigrams.ofPart(run.toString(), starts, true)));
        return TokenQuery.allOf(trigrams);
    }

    private static TokenQuery containing(RequiredText required) {
        return switch (required) {
            case RequiredText.Fragment(String text) ->
                    TokenQuery.allOf(each(Trigrams.ofPart(text, false, false)));
            case RequiredText.AllOf(var parts) ->
                    TokenQuery.allOf(Lists.map(parts, TrigramTokens::containing));
            case RequiredText.AnyOf(var parts) ->
                    TokenQuery.anyOf(Lists.map(parts, TrigramTokens::containing));
        };
    }

    /// No kind of similarity exceeds the share of the argument's trigrams that a text has.
    private static TokenQuery similar(String text, double threshold) {
        List<TokenQuery> trigrams = each(Trigrams.of(text));
        double roundingMargin = 1e-6;
        int needed = (int) Math.ceil((threshold - roundingMargin) * trigrams.size());
        return threshold <= 0
                ? TokenQuery.everyRow()
                : new TokenQuery.AtLeast(Math.max(1, needed), trigrams);
    }

    private static List<TokenQuery> each(int[] trigrams) {
        return Arrays.stream(trigrams)
                .mapToObj(trigram -> TokenQuery.has(tokenOf(trigram)))
                .toList();
    }
}
