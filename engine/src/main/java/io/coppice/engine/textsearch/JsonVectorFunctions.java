package io.coppice.engine.textsearch;

import static io.coppice.engine.function.Volatility.STABLE;
import static io.coppice.engine.textsearch.TextSearchFunctions.analyzer;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.Jsonb;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/// Makes a vector of the strings of a JSON document, or of the parts that a filter names.
public final class JsonVectorFunctions {
    private static final Set<JsonText.Part> STRINGS = Set.of(JsonText.Part.STRING);

    private JsonVectorFunctions() {}

    @SqlFunction("to_tsvector(regconfig, json) tsvector")
    public static Bytes ofJson(CallSite site, long config, Bytes document) {
        return vector(analyzer(site, config), JsonText.pieces(document), STRINGS);
    }

    @SqlFunction(value = "to_tsvector(json) tsvector", volatility = STABLE)
    public static Bytes ofJsonByDefault(CallSite site, Bytes document) {
        return vector(analyzer(site), JsonText.pieces(document), STRINGS);
    }

    @SqlFunction("json_to_tsvector(regconfig, json, jsonb) tsvector")
    public static Bytes ofJsonParts(CallSite site, long config, Bytes document, Jsonb filter) {
        return vector(analyzer(site, config), JsonText.pieces(document), parts(filter));
    }

    @SqlFunction(value = "json_to_tsvector(json, jsonb) tsvector", volatility = STABLE)
    public static Bytes ofJsonPartsByDefault(CallSite site, Bytes document, Jsonb filter) {
        return vector(analyzer(site), JsonText.pieces(document), parts(filter));
    }

    @SqlFunction("to_tsvector(regconfig, jsonb) tsvector")
    public static Bytes ofJsonb(CallSite site, long config, Jsonb document) {
        return vector(analyzer(site, config), JsonText.pieces(document), STRINGS);
    }

    @SqlFunction(value = "to_tsvector(jsonb) tsvector", volatility = STABLE)
    public static Bytes ofJsonbByDefault(CallSite site, Jsonb document) {
        return vector(analyzer(site), JsonText.pieces(document), STRINGS);
    }

    @SqlFunction("jsonb_to_tsvector(regconfig, jsonb, jsonb) tsvector")
    public static Bytes ofJsonbParts(CallSite site, long config, Jsonb document, Jsonb filter) {
        return vector(analyzer(site, config), JsonText.pieces(document), parts(filter));
    }

    @SqlFunction(value = "jsonb_to_tsvector(jsonb, jsonb) tsvector", volatility = STABLE)
    public static Bytes ofJsonbPartsByDefault(CallSite site, Jsonb document, Jsonb filter) {
        return vector(analyzer(site), JsonText.pieces(document), parts(filter));
    }

    private static Bytes vector(
            TextAnalyzer analyzer, List<JsonText.Piece> pieces, Set<JsonText.Part> wanted) {
        TsVectorBuilder builder = new TsVectorBuilder(analyzer);
        for (JsonText.Piece piece : pieces) {
            if (wanted.contains(piece.part())) {
                builder.addApart(piece.text());
            }
        }
        return builder.build().bytes();
    }

    private static Set<JsonText.Part> parts(Jsonb filter) {
        if (filter instanceof Jsonb.JsonObject) {
            throw SqlError.of(
                    SqlState.INVALID_PARAMETER_VALUE,
                    "wrong flag type, only arrays and scalars are allowed");
        }
        Set<JsonText.Part> parts = EnumSet.noneOf(JsonText.Part.class);
        for (Jsonb flag :
                filter instanceof Jsonb.JsonArray all ? all.elements() : List.of(filter)) {
            if (!(flag instanceof Jsonb.JsonString(Bytes name))) {
                throw wrongFlag("flag array element is not a string");
            }
            switch (name.toString().toLowerCase(Locale.ROOT)) {
                case "all" -> parts.addAll(EnumSet.allOf(JsonText.Part.class));
                case "key" -> parts.add(JsonText.Part.KEY);
                case "string" -> parts.add(JsonText.Part.STRING);
                case "numeric" -> parts.add(JsonText.Part.NUMERIC);
                case "boolean" -> parts.add(JsonText.Part.BOOLEAN);
                default -> throw wrongFlag("wrong flag in flag array: \"" + name + "\"");
            }
        }
        return parts;
    }

    private static SqlError wrongFlag(String message) {
        return SqlError.of(SqlState.INVALID_PARAMETER_VALUE, "%s", message)
                .hint(
                        "Possible values are: \"string\", \"numeric\", \"boolean\", \"key\", and \"all\".");
    }
}
