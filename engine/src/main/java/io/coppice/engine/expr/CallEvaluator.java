package io.coppice.engine.expr;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.function.CallSite;
import io.coppice.engine.function.Environment;
import io.coppice.engine.function.FunctionDefinition;
import io.coppice.engine.function.Functions;
import io.coppice.engine.plan.Expr;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.LongVector;
import io.coppice.engine.vector.StringVector;
import io.coppice.engine.vector.Vector;
import io.coppice.engine.vector.VectorBuffer;
import io.coppice.engine.vector.VectorBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Calls a declared function: by a kernel, by its derived loop, or else on boxed values.
final class CallEvaluator implements Evaluator {
    private final FunctionDefinition function;
    private final CallSite site;
    private final List<Evaluator> arguments;
    private final @Nullable Kernel kernel;
    private final VectorBuffer result = new VectorBuffer();
    private final VectorBuffer[] argumentBuffers;
    private final VectorBuilder objects;

    CallEvaluator(Expr.Call call, List<Evaluator> arguments, Environment environment) {
        this.arguments = arguments;
        function = Functions.bySignature(call.signature());
        site = siteOf(call, environment);
        kernel = Kernel.of(call, site);
        argumentBuffers = VectorBuffer.array(arguments.size() * 2);
        objects = VectorBuilder.of(call.type());
    }

    static CallSite siteOf(Expr.Call call, Environment environment) {
        return new CallSite(
                Lists.map(call.arguments(), Expr::type),
                call.type(),
                environment,
                argument -> call.arguments().get(argument) instanceof Expr.Constant);
    }

    /// The value of a call whose arguments are all constants, such as the cast of a parameter.
    static @Nullable Object callOnce(Expr.Call call, Environment environment) {
        @Nullable Object[] values = new Object[call.arguments().size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = ((Expr.Constant) call.arguments().get(i)).value();
        }
        Object result =
                Functions.bySignature(call.signature()).invoke(siteOf(call, environment), values);
        // A vector gives the value the form that its type has everywhere else.
        return VectorBuilder.repeat(call.type(), result, 1).get(0);
    }

    @Override
    public Vector evaluate(Batch batch) {
        int count = batch.size();
        Vector[] inputs = new Vector[arguments.size()];
        boolean[] anyNull = null;
        for (int i = 0; i < inputs.length; i++) {
            Vector input = arguments.get(i).evaluate(batch);
            inputs[i] =
                    input instanceof StringVector strings
                            ? argumentBuffers[2 * i].plain(strings, count)
                            : input;
            anyNull = argumentBuffers[2 * i + 1].eitherNull(anyNull, input.nulls(), count);
        }
        Vector longs = kernel == null ? null : kernel.apply(inputs, anyNull, count, result);
        if (longs != null) {
            return longs;
        }
        site.startBatch(count);
        // A single row is not worth generating a class for.
        if (count == 1 || !function.strict() || function.variadic()) {
            return callBoxed(new Batch(count, inputs));
        }
        FunctionLoop loop = LoopGenerator.loopOf(function.method());
        if (function.method().getReturnType().isPrimitive()) {
            long[] values = result.longs(count);
            loop.run(site, inputs, anyNull, count, values);
            return new LongVector(site.resultType(), values, anyNull);
        }
        objects.clear();
        loop.run(site, inputs, anyNull, count, objects);
        return objects.build();
    }

    private Vector callBoxed(Batch inputs) {
        objects.clear();
        for (int row = 0; row < inputs.size(); row++) {
            objects.append(function.invoke(site, inputs.row(row)));
        }
        return objects.build();
    }
}
