package io.coppice.engine.prune;

import io.coppice.engine.plan.Comparison;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.Jsonb;
import io.coppice.engine.types.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/// Takes a filter's `@>` apart into terms on single fields, which may have columns of their own.
///
///     doc @> '{"a": "x", "b": {"c": 1}}'   =>   doc->>'a' = 'x' AND doc->'b'->'c' = '1'
///
/// A term may be null where the whole is false, which is the same to a filter.
public final class JsonContainment {
    private static final String CONTAINS = "@>(jsonb,jsonb)";
    private static final int MAX_DEPTH = 8;
    private static final int MAX_TERMS = 16;

    /// What `->>` may also give for a value that is no string.
    private static final Pattern NOT_ONLY_STRINGS = Pattern.compile("(?s)[-0-9{\\[].*|true|false");

    private final List<Expr> onTexts = new ArrayList<>();
    private final List<Expr> onValues = new ArrayList<>();

    private JsonContainment() {}

    /// Terms that pass the same rows as this one; itself, if it is not of that kind.
    public static List<Expr> split(Expr term) {
        if (!(term instanceof Expr.Call call
                && call.signature().equals(CONTAINS)
                && JsonField.ofValue(call.arguments().getFirst()) != null
                && call.arguments().getLast() instanceof Expr.Constant(_, Jsonb.JsonObject wanted)
                && !wanted.fields().isEmpty())) {
            return List.of(term);
        }
        JsonContainment terms = new JsonContainment();
        terms.addMembers(call.arguments().getFirst(), wanted, 1);
        terms.onTexts.addAll(terms.onValues);
        return terms.onTexts.size() > MAX_TERMS ? List.of(term) : terms.onTexts;
    }

    private void addMembers(Expr object, Jsonb.JsonObject wanted, int depth) {
        wanted.fields()
                .forEach(
                        (key, member) ->
                                add(
                                        List.of(object, new Expr.Constant(SqlType.TEXT, key)),
                                        member,
                                        depth));
    }

    private void add(List<Expr> objectAndKey, Jsonb wanted, int depth) {
        Expr value = new Expr.Call("->(jsonb,text)", objectAndKey, SqlType.JSONB);
        Expr constant = new Expr.Constant(SqlType.JSONB, wanted);
        if (wanted instanceof Jsonb.JsonObject object
                && !object.fields().isEmpty()
                && depth < MAX_DEPTH) {
            addMembers(value, object, depth + 1);
            return;
        }
        if (wanted instanceof Jsonb.JsonObject || wanted instanceof Jsonb.JsonArray) {
            onValues.add(new Expr.Call(CONTAINS, List.of(value, constant), SqlType.BOOL));
            return;
        }
        // Equal numbers may differ in their text.
        Bytes text = wanted instanceof Jsonb.JsonNumber ? null : wanted.asText();
        if (text != null) {
            Expr actual = new Expr.Call("->>(jsonb,text)", objectAndKey, SqlType.TEXT);
            onTexts.add(
                    new Expr.Compare(
                            Comparison.EQUAL, actual, new Expr.Constant(SqlType.TEXT, text)));
        }
        if (text == null || NOT_ONLY_STRINGS.matcher(text.toString()).matches()) {
            onValues.add(new Expr.Compare(Comparison.EQUAL, value, constant));
        }
    }
}
