package io.coppice.engine.expr;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.function.Environment;
import io.coppice.engine.function.FunctionDefinition;
import io.coppice.engine.function.Functions;
import io.coppice.engine.plan.Comparison;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.types.Representation;
import io.coppice.engine.types.SqlRow;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.Vector;
import io.coppice.engine.vector.VectorBuilder;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Compiles an expression that is computed for one set of parameters at a time, on one thread. Logic, and arithmetic on
/// integers and floats, work on boxed values. Any other part is computed as a batch of one row.
public record ScalarCompiler(Environment environment) {
    private static final String ROW_FIELD = "row_field(record,int4)";

    @FunctionalInterface
    public interface ParameterSource {
        @Nullable Object get(int index);
    }

    @FunctionalInterface
    public interface Scalar {
        /// A string is only lent.
        @Nullable Object evaluate(ParameterSource parameters);
    }

    public Scalar compile(Expr expression) {
        return switch (expression) {
            case Expr.Parameter(int index, _) -> parameters -> parameters.get(index);
            case Expr.Constant(_, var value) -> _ -> value;
            case Expr.Relabel(var input, var type) when isInteger(type) -> compile(input);
            case Expr.Compare(var operator, var left, var right) when isInteger(left.type()) ->
                    compare(operator, compile(left), compile(right));
            case Expr.IsNull(var input) -> {
                Scalar value = compile(input);
                yield parameters -> value.evaluate(parameters) == null;
            }
            case Expr.Not(var input) -> {
                Scalar value = compile(input);
                yield parameters ->
                        value.evaluate(parameters) instanceof Boolean truth
                                ? (Object) !truth
                                : null;
            }
            case Expr.And(var terms) -> junction(false, terms);
            case Expr.Or(var terms) -> junction(true, terms);
            case Expr.Call(var signature, var arguments, _)
                    when signature.equals(ROW_FIELD)
                            && arguments.getLast() instanceof Expr.Constant(_, Long place) -> {
                Scalar value = compile(arguments.getFirst());
                int index = place.intValue();
                yield parameters ->
                        value.evaluate(parameters) instanceof SqlRow row
                                ? row.values().get(index)
                                : null;
            }
            case Expr.Call call when isArithmetic(call) -> arithmetic(call);
            default -> inBatch(expression);
        };
    }

    private static boolean isInteger(SqlType type) {
        return type.representation() == Representation.INTEGER;
    }

    private static Scalar compare(Comparison operator, Scalar left, Scalar right) {
        return parameters -> {
            Object first = left.evaluate(parameters);
            Object second = right.evaluate(parameters);
            return first == null || second == null
                    ? null
                    : (Object) operator.holds(Long.compare((Long) first, (Long) second));
        };
    }

    private Scalar junction(boolean decisive, List<Expr> terms) {
        Scalar[] parts = Lists.map(terms, this::compile).toArray(Scalar[]::new);
        return parameters -> {
            boolean unknown = false;
            for (Scalar part : parts) {
                Object truth = part.evaluate(parameters);
                if (truth != null && (Boolean) truth == decisive) {
                    return decisive;
                }
                unknown |= truth == null;
            }
            return unknown ? null : (Object) !decisive;
        };
    }

    private static boolean isArithmetic(Expr.Call call) {
        FunctionDefinition function = Functions.bySignature(call.signature());
        Class<?>[] classes = function.method().getParameterTypes();
        return function.strict()
                && classes.length == call.arguments().size()
                && (classes.length == 1 || classes.length == 2)
                && isHeldAs(call.type(), function.method().getReturnType())
                && IntStream.range(0, classes.length)
                        .allMatch(i -> isHeldAs(call.arguments().get(i).type(), classes[i]));
    }

    private static boolean isHeldAs(SqlType type, Class<?> primitive) {
        return primitive == long.class
                ? isInteger(type)
                : primitive == double.class && type.kind() == TypeKind.FLOAT8;
    }

    private Scalar arithmetic(Expr.Call call) {
        MethodHandle method = handleOf(Functions.bySignature(call.signature()));
        Scalar left = compile(call.arguments().getFirst());
        if (call.arguments().size() == 1) {
            MethodHandle ofFirst = MethodHandles.dropArguments(method, 1, Object.class);
            return parameters -> {
                Object value = left.evaluate(parameters);
                return invoke(ofFirst, value, value);
            };
        }
        Scalar right = compile(call.arguments().getLast());
        return parameters -> invoke(method, left.evaluate(parameters), right.evaluate(parameters));
    }

    private static MethodHandle handleOf(FunctionDefinition function) {
        try {
            MethodHandle method = MethodHandles.publicLookup().unreflect(function.method());
            return method.asType(method.type().generic());
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(function.method() + " is not public", e);
        }
    }

    private static @Nullable Object invoke(
            MethodHandle method, @Nullable Object left, @Nullable Object right) {
        if (left == null || right == null) {
            return null;
        }
        try {
            return (Object) method.invokeExact(left, right);
        } catch (Throwable e) {
            throw SqlError.from(e);
        }
    }

    /// Parameters become the columns of a batch, so that it is compiled once for all their values.
    private Scalar inBatch(Expr expression) {
        List<Expr.Parameter> inputs = new ArrayList<>();
        Evaluator evaluator =
                Evaluators.compile(
                        overColumns(expression, inputs), new Bindings(environment, List.of()));
        List<VectorBuilder> builders = Lists.map(inputs, input -> VectorBuilder.of(input.type()));
        return parameters -> {
            Vector[] columns = new Vector[inputs.size()];
            for (int i = 0; i < columns.length; i++) {
                VectorBuilder builder = builders.get(i);
                builder.clear();
                builder.append(parameters.get(inputs.get(i).index()));
                columns[i] = builder.build();
            }
            return evaluator.evaluate(new Batch(1, columns)).get(0);
        };
    }

    private static Expr overColumns(Expr expression, List<Expr.Parameter> inputs) {
        return expression instanceof Expr.Parameter parameter
                ? new Expr.Column(Lists.intern(inputs, parameter), parameter.type())
                : expression.mapChildren(child -> overColumns(child, inputs));
    }
}
