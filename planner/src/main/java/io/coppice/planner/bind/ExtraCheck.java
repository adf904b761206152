package io.coppice.planner.bind;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.function.Environment;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.stream.Stream;

/// The checks of PL/pgSQL that two settings turn on, as errors or as warnings.
public enum ExtraCheck {
    SHADOWED_VARIABLES,
    TOO_MANY_ROWS,
    STRICT_MULTI_ASSIGNMENT;

    public static final String ERRORS = "plpgsql.extra_errors";
    public static final String WARNINGS = "plpgsql.extra_warnings";

    public String sqlName() {
        return name().toLowerCase(Locale.ROOT);
    }

    public boolean isOn(Environment environment) {
        return fails(environment) || isListed(WARNINGS, environment);
    }

    public boolean fails(Environment environment) {
        return isListed(ERRORS, environment);
    }

    /// Throws it, warns of it, or does nothing.
    public void report(SqlError finding, Environment environment, Consumer<SqlError> warn) {
        if (fails(environment)) {
            throw finding;
        }
        if (isOn(environment)) {
            warn.accept(finding);
        }
    }

    private boolean isListed(String setting, Environment environment) {
        String list = environment.settings().get(setting);
        return list != null
                && Stream.of(list.split(",", -1))
                        .map(word -> word.replace('"', ' ').strip())
                        .anyMatch(
                                word ->
                                        word.equalsIgnoreCase("all")
                                                || word.equalsIgnoreCase(name()));
    }
}
