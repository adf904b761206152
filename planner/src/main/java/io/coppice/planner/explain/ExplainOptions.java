package io.coppice.planner.explain;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.SqlType;
import io.coppice.sql.ast.Option;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/// The options of one EXPLAIN.
public record ExplainOptions(
        boolean analyze, boolean verbose, boolean timing, boolean summary, boolean json) {
    /// Checks the options as written. Plans carry no costs, so COSTS and BUFFERS have nothing to add.
    public static ExplainOptions of(List<Option> options) {
        Map<String, Boolean> flags = new HashMap<>();
        boolean json = false;
        for (Option option : options) {
            switch (option.name()) {
                case "analyze", "verbose", "timing", "summary", "costs", "buffers" ->
                        flags.put(option.name(), flag(option));
                case "format" -> json = isJson(option);
                case "settings", "wal", "generic_plan", "memory", "serialize" ->
                        throw SqlError.unsupported("EXPLAIN option \"%s\"", option.name())
                                .at(option.position());
                default ->
                        throw SqlError.of(
                                        SqlState.SYNTAX_ERROR,
                                        "unrecognized EXPLAIN option \"%s\"",
                                        option.name())
                                .at(option.position());
            }
        }
        boolean analyze = flags.getOrDefault("analyze", false);
        if (!analyze && flags.getOrDefault("timing", false)) {
            throw SqlError.of(
                    SqlState.INVALID_PARAMETER_VALUE, "EXPLAIN option TIMING requires ANALYZE");
        }
        return new ExplainOptions(
                analyze,
                flags.getOrDefault("verbose", false),
                flags.getOrDefault("timing", analyze),
                flags.getOrDefault("summary", analyze),
                json);
    }

    ExplainOptions withoutCounters() {
        return new ExplainOptions(false, verbose, false, summary, json);
    }

    /// The type of the one result column, `QUERY PLAN`.
    public SqlType resultType() {
        return json ? SqlType.JSON : SqlType.TEXT;
    }

    private static boolean flag(Option option) {
        return switch (Objects.requireNonNullElse(option.value(), "on").toLowerCase(Locale.ROOT)) {
            case "on", "true", "1" -> true;
            case "off", "false", "0" -> false;
            default ->
                    throw SqlError.of(
                                    SqlState.SYNTAX_ERROR,
                                    "%s requires a Boolean value",
                                    option.name())
                            .at(option.position());
        };
    }

    private static boolean isJson(Option option) {
        String format = String.valueOf(option.value());
        return switch (format) {
            case "text" -> false;
            case "json" -> true;
            case "xml", "yaml" ->
                    throw SqlError.unsupported("EXPLAIN format \"%s\"", format)
                            .at(option.position());
            default ->
                    throw SqlError.of(
                                    SqlState.INVALID_PARAMETER_VALUE,
                                    "unrecognized value for EXPLAIN option \"format\": \"%s\"",
                                    format)
                            .at(option.position());
        };
    }
}
