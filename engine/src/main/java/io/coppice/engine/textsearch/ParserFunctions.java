package io.coppice.engine.textsearch;

import static io.coppice.engine.function.Volatility.STABLE;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.SqlArray;
import io.coppice.engine.types.SqlType;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/// Shows how text is split, and what becomes of each token.
public final class ParserFunctions {
    private static final String DEBUG_COLUMNS =
            "setof (alias text, description text, token text, dictionaries text[], dictionary text, lexemes text[])";

    private ParserFunctions() {}

    @SqlFunction(value = "ts_parse(text, text) setof (tokid int4, token text)", volatility = STABLE)
    public static Iterator<Object[]> parse(String parser, String text) {
        check(parser);
        return TextSplitter.tokens(text)
                .map(token -> new Object[] {token.kind().ordinal() + 1L, Bytes.of(token.in(text))})
                .iterator();
    }

    @SqlFunction(
            value = "ts_token_type(text) setof (tokid int4, alias text, description text)",
            volatility = STABLE)
    public static Iterator<Object[]> tokenTypes(String parser) {
        check(parser);
        return Arrays.stream(TextToken.Kind.values())
                .map(
                        kind ->
                                new Object[] {
                                    kind.ordinal() + 1L, alias(kind), Bytes.of(kind.description)
                                })
                .iterator();
    }

    @SqlFunction(value = "ts_debug(regconfig, text) " + DEBUG_COLUMNS, volatility = STABLE)
    public static Iterator<@Nullable Object[]> debug(CallSite site, long config, String text) {
        return explain(TextSearchFunctions.analyzer(site, config), text);
    }

    @SqlFunction(value = "ts_debug(text) " + DEBUG_COLUMNS, volatility = STABLE)
    public static Iterator<@Nullable Object[]> debugByDefault(CallSite site, String text) {
        return explain(TextSearchFunctions.analyzer(site), text);
    }

    private static Iterator<@Nullable Object[]> explain(TextAnalyzer analyzer, String text) {
        return TextSplitter.tokens(text)
                .<@Nullable Object[]>map(token -> explain(analyzer, token.kind(), token.in(text)))
                .iterator();
    }

    private static @Nullable Object[] explain(
            TextAnalyzer analyzer, TextToken.Kind kind, String token) {
        Bytes dictionary = kind.isIndexed() ? Bytes.of(analyzer.dictionaryName(kind)) : null;
        return new @Nullable Object[] {
            alias(kind),
            Bytes.of(kind.description),
            Bytes.of(token),
            arrayOf(dictionary),
            dictionary,
            kind.isIndexed() ? arrayOf(analyzer.lexeme(kind, token)) : null
        };
    }

    private static SqlArray arrayOf(@Nullable Bytes text) {
        return SqlArray.of(SqlType.TEXT, text == null ? List.of() : List.of(text));
    }

    private static Bytes alias(TextToken.Kind kind) {
        return Bytes.of(kind.name().toLowerCase(Locale.ROOT));
    }

    private static void check(String parser) {
        if (!parser.matches("(?i)(pg_catalog\\.)?(default|\"default\")")) {
            throw SqlError.of(
                    SqlState.UNDEFINED_OBJECT, "text search parser \"%s\" does not exist", parser);
        }
    }
}
