package io.coppice.catalog.print;

import io.coppice.catalog.model.Definition;
import io.coppice.catalog.model.Routine;
import io.coppice.catalog.model.Schema;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.function.Volatility;
import io.coppice.engine.types.Keywords;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TextContext;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// A function's definition and its parts, as PostgreSQL prints them.
public record RoutinePrinter(Naming naming, Routine routine) {
    /// `name(integer,text)`, as `regprocedure` and messages write it.
    public String signature() {
        return routine.inputTypes().stream()
                .map(naming::type)
                .collect(Collectors.joining(",", naming.routine(routine) + "(", ")"));
    }

    public String arguments(boolean withDefaults) {
        return routine.parameters().stream()
                .filter(each -> each.mode() != Routine.Mode.TABLE)
                .map(each -> parameter(each, withDefaults))
                .collect(Collectors.joining(", "));
    }

    private String parameter(Routine.Parameter parameter, boolean withDefault) {
        boolean plain =
                (parameter.mode() == Routine.Mode.IN && !routine.procedure())
                        || parameter.mode() == Routine.Mode.TABLE;
        String name =
                parameter.name().isEmpty() ? "" : Keywords.quoteIfNeeded(parameter.name()) + " ";
        String value = withDefault ? defaultOf(parameter) : null;
        return (plain ? "" : parameter.mode() + " ")
                + name
                + naming.type(parameter.type())
                + (value == null ? "" : " DEFAULT " + value);
    }

    public @Nullable String defaultOf(Routine.Parameter parameter) {
        return parameter.defaultValue() == null ? null : print(parameter.defaultValue());
    }

    /// Null for a procedure.
    public @Nullable String result() {
        if (routine.procedure()) {
            return null;
        }
        List<Routine.Parameter> columns =
                Lists.filter(routine.parameters(), each -> each.mode() == Routine.Mode.TABLE);
        if (columns.isEmpty()) {
            return (routine.returnsSet() ? "SETOF " : "") + naming.type(routine.result());
        }
        return "TABLE("
                + String.join(", ", Lists.map(columns, each -> parameter(each, false)))
                + ")";
    }

    /// Null for a body that is a string.
    public @Nullable String boundBody() {
        if (!(routine.body() instanceof Routine.BoundSql(boolean atomic, var statements))) {
            return null;
        }
        if (!atomic) {
            return print(statements.getFirst());
        }
        return statements.stream()
                .map(statement -> " " + print(statement).stripLeading() + ";\n")
                .collect(Collectors.joining("", "BEGIN ATOMIC\n", "END"));
    }

    /// @param settingValue gives a setting's value as SET would write it
    public String definition(Function<Routine.Setting, String> settingValue) {
        StringBuilder text = new StringBuilder("CREATE OR REPLACE ");
        text.append(routine.noun().toUpperCase(Locale.ROOT)).append(' ');
        Schema schema = naming.catalog().schema(routine.schema());
        text.append(schema.isTemporary() ? "pg_temp" : Keywords.quoteIfNeeded(schema.name()));
        text.append('.').append(Keywords.quoteIfNeeded(routine.name()));
        text.append('(').append(arguments(true)).append(')');
        text.append(routine.procedure() ? "" : "\n RETURNS " + result());
        text.append("\n LANGUAGE ").append(routine.language()).append('\n').append(traits());
        for (Routine.Setting setting : routine.traits().settings()) {
            text.append(" SET ").append(Keywords.quoteIfNeeded(setting.name()));
            text.append(" TO ").append(settingValue.apply(setting)).append('\n');
        }
        String source = routine.source();
        text.append(source != null ? "AS " + quoted(source) : boundBody());
        return text.append('\n').toString();
    }

    private String traits() {
        Routine.Traits traits = routine.traits();
        Routine.Traits usual = Routine.Traits.initial(routine.returnsSet());
        String line =
                (traits.volatility() == Volatility.VOLATILE ? "" : " " + traits.volatility())
                        + (traits.parallel().equals(usual.parallel())
                                ? ""
                                : " PARALLEL " + traits.parallel().toUpperCase(Locale.ROOT))
                        + (traits.strict() ? " STRICT" : "")
                        + (traits.securityDefiner() ? " SECURITY DEFINER" : "")
                        + (traits.leakproof() ? " LEAKPROOF" : "")
                        + (traits.cost() == usual.cost() ? "" : " COST " + number(traits.cost()))
                        + (traits.rows() == usual.rows() ? "" : " ROWS " + number(traits.rows()));
        return line.isEmpty() ? "" : line + "\n";
    }

    private static String number(double value) {
        return SqlType.FLOAT8.toText(value, TextContext.UTC);
    }

    private String quoted(String body) {
        String opening = "$" + routine.noun();
        while (body.contains(opening)) {
            opening += "x";
        }
        return opening + "$" + body + opening + "$";
    }

    private String print(Definition definition) {
        return new DefinitionPrinter(naming, DefinitionPrinter.Style.PLAIN)
                .print(definition, List.of());
    }
}
