package io.coppice.coordinator.ddl.object;

import io.coppice.catalog.model.View;
import io.coppice.coordinator.ddl.context.DdlContext;
import io.coppice.coordinator.ddl.storage.TableOptions;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.TextFormat;
import io.coppice.planner.bind.Binder;
import io.coppice.sql.ast.Option;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/// The parameters of WITH (...) on a view.
record ViewOptions(DdlContext context) {
    View set(View view, List<Option> given) {
        Map<String, String> options = new LinkedHashMap<>(view.options());
        Set<String> seen = new HashSet<>();
        for (Option option : given) {
            if (!seen.add(option.name())) {
                throw invalid("parameter \"%s\" specified more than once", option.name());
            }
            options.remove(option.name());
            options.put(option.name(), valueOf(option));
        }
        if (seen.contains(View.CHECK_OPTION) && !isWritable(view)) {
            throw SqlError.of(
                    SqlState.FEATURE_NOT_SUPPORTED,
                    "WITH CHECK OPTION is supported only on automatically updatable views");
        }
        return view.withOptions(options);
    }

    View reset(View view, List<Option> given) {
        Map<String, String> options = new LinkedHashMap<>(view.options());
        given.forEach(option -> options.remove(option.name()));
        return view.withOptions(options);
    }

    private boolean isWritable(View view) {
        return !Binder.writableColumns(view, context.planning()).orElse(List.of()).isEmpty();
    }

    private static String valueOf(Option option) {
        String value = option.values().isEmpty() ? "true" : String.join(", ", option.values());
        switch (option.name()) {
            case View.CHECK_OPTION -> {
                if (!Set.of("local", "cascaded").contains(value.toLowerCase(Locale.ROOT))) {
                    throw invalid("invalid value for enum option \"%s\": %s", option.name(), value)
                            .detail("Valid values are \"local\" and \"cascaded\".");
                }
            }
            case View.SECURITY_BARRIER, View.SECURITY_INVOKER -> {
                if (TextFormat.parseBoolean(value).isEmpty()) {
                    throw invalid(
                            "invalid value for boolean option \"%s\": %s", option.name(), value);
                }
            }
            default -> throw TableOptions.unrecognized(option);
        }
        return value;
    }

    private static SqlError invalid(String format, Object... arguments) {
        return SqlError.of(SqlState.INVALID_PARAMETER_VALUE, format, arguments);
    }
}
