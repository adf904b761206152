package io.coppice.engine.prune;

import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.Jsonb;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import io.coppice.engine.vector.Vector;
import io.coppice.engine.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A place in the documents of a `jsonb` column, reached by object keys.
public record JsonField(int column, List<String> path) {
    /// What is known of a field over some rows.
    ///
    /// @param text of its values as `->>` gives them
    /// @param numbers of its values, if each is a number or null
    public record Facts(Summary text, @Nullable Summary numbers) {}

    /// The field whose value an expression gives, as `body->'a'->'b'` does.
    public static @Nullable JsonField ofValue(Expr expression) {
        return switch (expression) {
            case Expr.Column(int index, var type) when type.kind() == TypeKind.JSONB ->
                    new JsonField(index, List.of());
            case Expr.Call call when call.signature().equals("->(jsonb,text)") -> step(call);
            default -> null;
        };
    }

    /// The field whose text an expression gives, as `body->'a'->>'b'` does.
    public static @Nullable JsonField ofText(Expr expression) {
        if (!(expression instanceof Expr.Call call)) {
            return null;
        }
        return switch (call.signature()) {
            case "->>(jsonb,text)" -> step(call);
            case "to_varchar(jsonb)" -> ofValue(call.arguments().getFirst());
            default -> null;
        };
    }

    /// The value at `path` in each of the first `count` documents.
    public static List<@Nullable Jsonb> valuesAt(List<String> path, Vector documents, int count) {
        List<Bytes> keys = path.stream().map(Bytes::of).toList();
        List<@Nullable Jsonb> values = new ArrayList<>(count);
        for (int row = 0; row < count; row++) {
            Jsonb value = (Jsonb) documents.get(row);
            for (int depth = 0; value != null && depth < keys.size(); depth++) {
                value = value.field(keys.get(depth));
            }
            values.add(value);
        }
        return values;
    }

    /// Values as `->>` gives them.
    public static Vector asText(List<@Nullable Jsonb> values) {
        VectorBuilder text = VectorBuilder.of(SqlType.TEXT);
        values.forEach(value -> text.append(value == null ? null : value.asText()));
        return text.build();
    }

    private static @Nullable JsonField step(Expr.Call call) {
        JsonField parent = ofValue(call.arguments().getFirst());
        return parent != null && call.arguments().getLast() instanceof Expr.Constant(_, Bytes key)
                ? new JsonField(
                        parent.column,
                        Stream.concat(parent.path.stream(), Stream.of(key.toString())).toList())
                : null;
    }
}
