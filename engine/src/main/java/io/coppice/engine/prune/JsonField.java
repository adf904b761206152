package io.coppice.engine.prune;

import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.TypeKind;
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

    private static @Nullable JsonField step(Expr.Call call) {
        JsonField parent = ofValue(call.arguments().getFirst());
        return parent != null && call.arguments().getLast() instanceof Expr.Constant(_, Bytes key)
                ? new JsonField(
                        parent.column,
                        Stream.concat(parent.path.stream(), Stream.of(key.toString())).toList())
                : null;
    }
}
