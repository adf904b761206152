package io.coppice.coordinator.parser;

import static java.util.Objects.requireNonNull;

import io.coppice.coordinator.ast.Expression;
import io.coppice.coordinator.ast.QualifiedName;
import io.coppice.coordinator.ast.TypeName;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Type names, including the standard's spellings of several words.
record TypeParser(Tokens in) {
    private static final Map<String, String> SYNONYMS =
            Map.of(
                    "int",
                    "int4",
                    "integer",
                    "int4",
                    "smallint",
                    "int2",
                    "bigint",
                    "int8",
                    "real",
                    "float4",
                    "boolean",
                    "bool",
                    "decimal",
                    "numeric",
                    "dec",
                    "numeric",
                    "number",
                    "numeric",
                    "variant",
                    "jsonb");
    private static final List<String> INTERVAL_FIELDS =
            List.of("year", "month", "day", "hour", "minute", "second");
    private static final int MAX_FLOAT4_BITS = 24;
    private static final int MAX_FLOAT8_BITS = 53;

    TypeName type() {
        TypeName element = scalarType(true);
        if (element.name().name().equals("interval")
                && in.peek().isOneOf(Set.copyOf(INTERVAL_FIELDS))) {
            throw in.unsupported("an interval type restricted to fields");
        }
        boolean array = in.accept("array");
        while (in.accept("[")) {
            if (in.at(Token.Kind.INTEGER)) {
                in.take();
            }
            in.expect("]");
            array = true;
        }
        return new TypeName(element.name(), element.modifiers(), array);
    }

    /// Reads `date '2026-01-01'` and its kin, or nothing.
    @Nullable Expression typedLiteral() {
        return in.attempt(
                () -> {
                    if (!looksLikeTypedLiteral()) {
                        return null;
                    }
                    int position = in.position();
                    TypeName type = scalarType(false);
                    if (!in.at(Token.Kind.STRING)) {
                        return null;
                    }
                    Token text = in.take();
                    Expression.Literal literal =
                            Expression.Literal.string(text.text(), text.position());
                    return type.name().name().equals("interval")
                            ? interval(literal, type)
                            : new Expression.Cast(literal, type, position);
                });
    }

    private boolean looksLikeTypedLiteral() {
        if (!in.peek().isName()) {
            return false;
        }
        int ahead = in.peek(1).is(".") && in.peek(2).isLabel() ? 3 : 1;
        if (in.peek(ahead).is("(") && in.peek(ahead + 1).kind() == Token.Kind.INTEGER) {
            int past = in.skipParentheses(ahead);
            boolean onlyModifiers =
                    IntStream.range(ahead + 1, past - 1)
                            .allMatch(
                                    i ->
                                            in.peek(i).kind() == Token.Kind.INTEGER
                                                    || in.peek(i).is(","));
            ahead = onlyModifiers ? past : ahead;
        }
        Token following = in.peek(ahead);
        return following.kind() == Token.Kind.STRING
                || following.is("precision")
                || following.is("varying")
                || ((following.is("with") || following.is("without"))
                        && in.peek(ahead + 1).is("time"));
    }

    /// In `interval '3' day` the field gives a bare number its unit, and smaller fields are dropped.
    private Expression interval(Expression.Literal literal, TypeName type) {
        String field = intervalField();
        if (field == null) {
            return new Expression.Cast(literal, type, literal.position());
        }
        if (in.accept("to")) {
            field = intervalField();
            if (field == null) {
                throw in.syntaxError();
            }
        }
        List<Integer> precision = modifiers();
        int position = literal.position();
        String text =
                literal.text().matches("\\s*[-+]?[0-9.]+\\s*")
                        ? literal.text() + " " + field
                        : literal.text();
        boolean seconds = field.equals("second");
        Expression value =
                new Expression.Cast(
                        Expression.Literal.string(text, position),
                        new TypeName(type.name(), seconds ? precision : List.of(), false),
                        position);
        return seconds
                ? value
                : new Expression.Keyword(
                        "interval",
                        Expression.Call.of(
                                "date_trunc",
                                List.of(Expression.Literal.string(field, position), value),
                                position),
                        position);
    }

    private @Nullable String intervalField() {
        return INTERVAL_FIELDS.stream().filter(in::accept).findFirst().orElse(null);
    }

    /// A bare `char` is `char(1)`, except before a literal.
    private TypeName scalarType(boolean defaultLength) {
        int position = in.position();
        if (in.accept("double", "precision")) {
            return TypeName.of("float8", position);
        }
        if (in.accept("float")) {
            return floatType(position);
        }
        if (in.accept("national", "character") || in.acceptAny("character", "char", "nchar")) {
            boolean varying = in.accept("varying");
            List<Integer> length = modifiers();
            return named(
                    varying ? "varchar" : "bpchar",
                    length.isEmpty() && !varying && defaultLength ? List.of(1) : length,
                    position);
        }
        if (in.at("timestamp") || in.at("time")) {
            String name = in.take().text();
            List<Integer> precision = modifiers();
            boolean zoned =
                    !in.accept("without", "time", "zone") && in.accept("with", "time", "zone");
            return named(zoned ? name + "tz" : name, precision, position);
        }
        if (in.at(Token.Kind.WORD) && SYNONYMS.containsKey(in.peek().text())) {
            return named(requireNonNull(SYNONYMS.get(in.take().text())), modifiers(), position);
        }
        in.refuse("setof");
        return new TypeName(in.qualifiedName(), modifiers(), false);
    }

    private TypeName floatType(int position) {
        List<Integer> precision = modifiers();
        int bits = precision.isEmpty() ? MAX_FLOAT8_BITS : precision.getFirst();
        if (bits < 1 || bits > MAX_FLOAT8_BITS) {
            throw SqlError.of(
                            SqlState.INVALID_PARAMETER_VALUE,
                            "precision for type float must be %s",
                            bits < 1 ? "at least 1 bit" : "less than 54 bits")
                    .at(position);
        }
        return TypeName.of(bits <= MAX_FLOAT4_BITS ? "float4" : "float8", position);
    }

    private List<Integer> modifiers() {
        return in.at("(")
                ? in.parenthesizedList(
                        () -> Math.clamp(in.signedInteger(), Integer.MIN_VALUE, Integer.MAX_VALUE))
                : List.of();
    }

    private static TypeName named(String name, List<Integer> modifiers, int position) {
        return new TypeName(QualifiedName.of(name, position), modifiers, false);
    }
}
