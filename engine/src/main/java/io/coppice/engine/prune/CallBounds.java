package io.coppice.engine.prune;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.Environment;
import io.coppice.engine.function.FunctionDefinition;
import io.coppice.engine.function.Functions;
import io.coppice.engine.function.builtin.Collations;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.Jsonb;
import io.coppice.engine.types.Numeric;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// Carries bounds through the calls that keep order: monotonic functions, and the reading of a JSON
/// field as text or as a number.
final class CallBounds {
    private static final Set<TypeKind> NUMBERS =
            EnumSet.of(
                    TypeKind.INT2,
                    TypeKind.INT4,
                    TypeKind.INT8,
                    TypeKind.FLOAT4,
                    TypeKind.FLOAT8,
                    TypeKind.NUMERIC);

    private static final Set<String> CONVERSIONS = Set.of("cast", "text_cast", "to_number");

    private final Expr.Call call;
    private final FunctionDefinition function;
    private final Environment environment;

    CallBounds(Expr.Call call, Environment environment) {
        this.call = call;
        this.environment = environment;
        function = Functions.bySignature(call.signature());
    }

    Bounds derive() {
        JsonField text = JsonField.ofText(call);
        if (text != null) {
            return ofField(text, JsonField.Facts::text);
        }
        if (function.name().equals("collation_key")
                && call.arguments().getLast() instanceof Expr.Constant(_, Bytes collation)) {
            return new CollatedBounds(
                    Bounds.of(call.arguments().getFirst(), environment),
                    Collations.named(collation));
        }
        if (readsNumber()) {
            Expr argument = call.arguments().getFirst();
            JsonField asValue = JsonField.ofValue(argument);
            JsonField field = asValue != null ? asValue : JsonField.ofText(argument);
            if (field != null) {
                return mapping(
                        0,
                        ofField(field, JsonField.Facts::numbers),
                        number ->
                                asValue != null
                                        ? new Jsonb.JsonNumber((Numeric) number)
                                        : Bytes.of(number.toString()));
            }
        }
        int varying = function.monotonicIn();
        return varying >= 0 && function.strict()
                ? mapping(
                        varying,
                        Bounds.of(call.arguments().get(varying), environment),
                        UnaryOperator.identity())
                : _ -> null;
    }

    private boolean readsNumber() {
        return call.arguments().size() == 1
                && NUMBERS.contains(call.type().kind())
                && CONVERSIONS.contains(function.name());
    }

    private static Bounds ofField(
            JsonField field, Function<JsonField.Facts, @Nullable Summary> part) {
        return facts -> {
            JsonField.Facts known = facts.field(field);
            return known == null ? null : part.apply(known);
        };
    }

    /// The call's bounds, if all arguments but one are constant and it never falls as that one rises.
    private Bounds mapping(int varying, Bounds argument, UnaryOperator<Object> asArgument) {
        @Nullable Object[] constants = new Object[call.arguments().size()];
        for (int i = 0; i < constants.length; i++) {
            if (call.arguments().get(i) instanceof Expr.Constant constant) {
                constants[i] = constant.value();
            } else if (i != varying) {
                return _ -> null;
            }
        }
        return facts -> {
            Summary input = argument.over(facts);
            if (input == null || input.allNull()) {
                return input;
            }
            // A shortened string may end inside a character.
            if (input.min() == null
                    || input.max() == null
                    || (input.min() instanceof Bytes && !input.exact())) {
                return null;
            }
            Object min = invoke(constants, varying, asArgument.apply(input.min()));
            Object max = invoke(constants, varying, asArgument.apply(input.max()));
            return min == null || max == null
                    ? null
                    : new Summary(input.rows(), input.nulls(), min, max, false);
        };
    }

    /// Null if the call fails, as it may for a bound that no wanted row holds.
    private @Nullable Object invoke(@Nullable Object[] constants, int varying, Object value) {
        @Nullable Object[] arguments = constants.clone();
        arguments[varying] = value;
        List<SqlType> types = call.arguments().stream().map(Expr::type).toList();
        try {
            return function.invoke(new CallSite(types, call.type(), environment), arguments);
        } catch (SqlError _) {
            return null;
        }
    }
}
