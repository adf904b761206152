package io.coppice.engine.function;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.SqlType;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// A declared function, operator or cast.
///
/// @param signature the stable name by which plans refer to it, such as `substr(text,int4,int4)`
/// @param variadic whether the last parameter stands for one or more arguments of its type
/// @param resultColumns the columns of a function that names them, or empty
/// @param monotonicIn see [SqlFunction#monotonicIn]
public record FunctionDefinition(
        String signature,
        String name,
        Method method,
        List<Parameter> parameters,
        SqlType resultType,
        List<Parameter> resultColumns,
        boolean strict,
        Volatility volatility,
        boolean variadic,
        boolean setReturning,
        boolean coordinatorOnly,
        boolean internal,
        int monotonicIn) {

    /// @param name empty if the parameter cannot be passed by name
    /// @param defaultText the text form of the value that an omitted argument takes
    public record Parameter(String name, SqlType type, @Nullable String defaultText) {}

    /// The types of the columns that it gives as a set, in a call of this type.
    public List<SqlType> columnsOf(SqlType result) {
        return resultColumns.size() > 1 ? result.parts() : List.of(result);
    }

    /// The name of the extension that it belongs to.
    public Optional<String> extension() {
        return Optional.ofNullable(method.getDeclaringClass().getAnnotation(SqlExtension.class))
                .map(SqlExtension::value);
    }

    public boolean isOperator() {
        return !Character.isJavaIdentifierStart(name.charAt(0));
    }

    public List<SqlType> argumentTypes() {
        return parameters.stream().map(Parameter::type).toList();
    }

    /// Whether a call with arguments and a result of these types can run only on the coordinator.
    public boolean needsSession(Supplier<List<SqlType>> types) {
        return coordinatorOnly
                || (volatility == Volatility.STABLE
                        && Lists.any(types.get(), type -> type.contains(SqlType::namesObject)));
    }

    /// Calls the function once, on boxed values. Batches go through a generated loop instead.
    public @Nullable Object invoke(CallSite site, @Nullable Object... arguments) {
        if (strict && Arrays.asList(arguments).contains(null)) {
            return null;
        }
        Class<?>[] classes = method.getParameterTypes();
        @Nullable Object[] actual = new Object[classes.length];
        int next = 0;
        for (int i = 0; i < classes.length; i++) {
            if (classes[i] == CallSite.class) {
                actual[i] = site;
            } else if (classes[i] == Object[].class) {
                actual[i] = Arrays.copyOfRange(arguments, next, arguments.length);
            } else {
                Object argument = arguments[next++];
                actual[i] =
                        classes[i] == String.class && argument != null
                                ? argument.toString()
                                : argument;
            }
        }
        Object result = call(method, actual);
        return result instanceof String text ? Bytes.of(text) : result;
    }

    static @Nullable Object call(Method method, @Nullable Object... arguments) {
        try {
            return method.invoke(null, arguments);
        } catch (InvocationTargetException e) {
            throw SqlError.from(requireNonNull(e.getCause()));
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(method + " is not public", e);
        }
    }
}
