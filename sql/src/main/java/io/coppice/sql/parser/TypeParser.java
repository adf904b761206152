package io.coppice.sql.parser;

import static java.util.Objects.requireNonNull;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.IntervalFields;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.Piece;
import io.coppice.sql.ast.QualifiedName;
import io.coppice.sql.ast.TypeName;
import java.util.List;
import java.util.Map;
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

    private static final int MAX_FLOAT4_BITS = 24;
    private static final int MAX_FLOAT8_BITS = 53;

    /// One that is not an array.
    TypeName simpleType() {
        return withFields(scalarType(true));
    }

    TypeName type() {
        return in.piece(this::typeOrArray, Piece.Type::new);
    }

    private TypeName typeOrArray() {
        TypeName element = simpleType();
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
                    return new Expression.Cast(literal, withFields(type), position);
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
                    IntStream.range(ahead + 1, past - 1).allMatch(this::isModifierToken);
            ahead = onlyModifiers ? past : ahead;
        }
        Token following = in.peek(ahead);
        return following.kind() == Token.Kind.STRING
                || following.is("precision")
                || following.is("varying")
                || ((following.is("with") || following.is("without"))
                        && in.peek(ahead + 1).is("time"));
    }

    private boolean isModifierToken(int i) {
        return in.peek(i).kind() == Token.Kind.INTEGER || in.peek(i).is(",");
    }

    /// The modifiers of `interval day to second(3)` are the fields' mask and the precision.
    private TypeName withFields(TypeName type) {
        IntervalFields fields =
                type.name().name().equals("interval") && type.modifiers().isEmpty() && !in.at("all")
                        ? in.acceptWords(IntervalFields.class)
                        : null;
        if (fields == null) {
            return type;
        }
        int precision =
                fields.last() == IntervalFields.SECOND && in.at("(")
                        ? Math.clamp(in.parenthesized(in::signedInteger), 0, 6)
                        : -1;
        return new TypeName(type.name(), List.of(fields.mask(), precision), false);
    }

    /// A bare `char` or `bit` has the length one, except before a literal.
    private TypeName scalarType(boolean defaultLength) {
        int position = in.position();
        if (in.accept("double", "precision")) {
            return TypeName.of("float8", position);
        }
        if (in.accept("float")) {
            return floatType(position);
        }
        boolean bits = in.accept("bit");
        if (bits
                || in.accept("national", "character")
                || in.acceptAny("character", "char", "nchar")) {
            boolean varying = in.accept("varying");
            List<Integer> length = modifiers();
            return named(
                    bits ? (varying ? "varbit" : "bit") : (varying ? "varchar" : "bpchar"),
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
