package io.coppice.engine.function;

import io.coppice.engine.function.FunctionDefinition.Parameter;
import io.coppice.engine.types.RangeFamily;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.TypeKind;
import io.coppice.engine.types.TypeNames;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/// The parsed text of a declaration. See [SqlFunction] for the notation.
record Signature(
        String name,
        List<Parameter> parameters,
        boolean variadic,
        SqlType resultType,
        List<Parameter> resultColumns,
        boolean setReturning) {
    private static final Pattern DECLARATION =
            Pattern.compile("([^(]+)\\(([^)]*)\\) (setof )?(?:\\((.*)\\)|(\\S+))");
    private static final Pattern PARAMETER = Pattern.compile("(?:(\\w+) )?(\\S+)(?: = (.*))?");
    private static final String VARIADIC = "variadic ";

    static Signature parse(String declaration) {
        Matcher parts = match(DECLARATION, declaration);
        List<Parameter> columns = parts.group(4) == null ? List.of() : parameters(parts.group(4));
        SqlType result =
                columns.isEmpty()
                        ? type(parts.group(5))
                        : columns.size() == 1 ? columns.getFirst().type() : SqlType.RECORD;
        return new Signature(
                parts.group(1),
                parameters(parts.group(2).replace(VARIADIC, "")),
                parts.group(2).contains(VARIADIC),
                result,
                columns,
                parts.group(3) != null);
    }

    /// What a declaration stands for: itself, or one for each range type if it names `anyrange` or `anymultirange`.
    static List<String> instances(String declaration) {
        if (!declaration.contains("anyrange") && !declaration.contains("anymultirange")) {
            return List.of(declaration);
        }
        return Arrays.stream(RangeFamily.values())
                .map(
                        family ->
                                declaration
                                        .replace("anyrange", family.range().displayName())
                                        .replace("anymultirange", family.multirange().displayName())
                                        .replace(
                                                "anyelement",
                                                SqlType.of(family.subtype()).internalName()))
                .toList();
    }

    static SqlType type(String name) {
        return switch (name) {
            case "any" -> SqlType.of(TypeKind.ANY);
            case "anyelement" -> SqlType.of(TypeKind.ANYELEMENT);
            case "anynonarray" -> SqlType.of(TypeKind.ANYNONARRAY);
            case "citext" -> SqlType.of(TypeKind.CITEXT);
            case "hstore" -> SqlType.of(TypeKind.HSTORE);
            case "anyenum" -> SqlType.of(TypeKind.ENUM);
            case "anyarray" -> SqlType.arrayOf(SqlType.of(TypeKind.ANYELEMENT));
            default ->
                    name.endsWith("[]")
                            ? SqlType.arrayOf(type(name.substring(0, name.length() - 2)))
                            : TypeNames.byName(name).orElseThrow(() -> unknownType(name));
        };
    }

    private static IllegalArgumentException unknownType(String name) {
        return new IllegalArgumentException("Unknown type " + name);
    }

    List<SqlType> argumentTypes() {
        return parameters.stream().map(Parameter::type).toList();
    }

    /// The name and the argument types, which identify a function.
    String key() {
        return argumentTypes().stream()
                .map(SqlType::internalName)
                .collect(Collectors.joining(",", name + "(", variadic ? "...)" : ")"));
    }

    private static List<Parameter> parameters(String list) {
        return Arrays.stream(list.split(", "))
                .filter(text -> !text.isEmpty())
                .map(text -> match(PARAMETER, text))
                .map(
                        parts ->
                                new Parameter(
                                        Objects.requireNonNullElse(parts.group(1), ""),
                                        type(parts.group(2)),
                                        parts.group(3)))
                .toList();
    }

    private static Matcher match(Pattern pattern, String text) {
        Matcher matcher = pattern.matcher(text);
        if (!matcher.matches()) {
            throw new IllegalArgumentException("Malformed declaration: " + text);
        }
        return matcher;
    }
}
