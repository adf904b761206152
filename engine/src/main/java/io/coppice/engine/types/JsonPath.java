package io.coppice.engine.types;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.regex.Regex;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// A parsed SQL/JSON path. A `jsonpath` value is its text in the one spelling that `toString` gives.
public record JsonPath(boolean strict, Node root) {
    /// The deepest level of `.**{last}`.
    public static final int LAST_LEVEL = Integer.MAX_VALUE;

    public sealed interface Node {}

    public enum Place implements Node {
        ROOT,
        CURRENT,
        LAST
    }

    public record Variable(String name) implements Node {}

    public record Literal(Jsonb value) implements Node {}

    public record Step(Node from, Accessor accessor) implements Node {}

    public record Sign(String operator, Node operand) implements Node {}

    public record Arithmetic(String operator, Node left, Node right) implements Node {}

    /// True, false or unknown.
    public sealed interface Condition extends Node {}

    /// A comparison, or `starts with`.
    public record Test(String operator, Node left, Node right) implements Condition {}

    public record Junction(boolean and, Condition left, Condition right) implements Condition {}

    public record Not(Condition operand) implements Condition {}

    public record IsUnknown(Condition operand) implements Condition {}

    public record Exists(Node path) implements Condition {}

    public record LikeRegex(Node text, String pattern, String flags) implements Condition {
        public Regex compile() {
            if (flags.contains("x") && !flags.contains("q")) {
                throw SqlError.of(
                        SqlState.FEATURE_NOT_SUPPORTED,
                        "XQuery \"x\" flag (expanded regular expressions) is not implemented");
            }
            String lines =
                    flags.contains("s")
                            ? (flags.contains("m") ? "w" : "s")
                            : (flags.contains("m") ? "n" : "p");
            return new Regex(pattern, lines + flags.replaceAll("[smx]", ""));
        }
    }

    public sealed interface Accessor {}

    public record Key(Bytes name) implements Accessor {}

    public enum Wildcard implements Accessor {
        MEMBERS,
        ELEMENTS
    }

    public record Elements(List<Span> spans) implements Accessor {
        public record Span(Node first, @Nullable Node last) {}
    }

    public record Descendants(int firstLevel, int lastLevel) implements Accessor {}

    public record Filter(Condition condition) implements Accessor {}

    public record Call(Method method, List<Jsonb> arguments) implements Accessor {}

    public enum Method {
        TYPE,
        SIZE,
        DOUBLE,
        CEILING,
        FLOOR,
        ABS,
        KEYVALUE,
        BOOLEAN,
        STRING,
        NUMBER,
        DECIMAL,
        INTEGER,
        BIGINT,
        DATETIME,
        DATE,
        TIME,
        TIME_TZ,
        TIMESTAMP,
        TIMESTAMP_TZ;

        public boolean readsTime() {
            return compareTo(DATETIME) >= 0;
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public static JsonPath parse(Bytes text) {
        return new JsonPathReader(text.toString()).path();
    }

    @Override
    public String toString() {
        return (strict ? "strict " : "") + write(root, true);
    }

    /// @param enclosed whether an operator needs parentheses around it
    private static String write(Node node, boolean enclosed) {
        String text =
                switch (node) {
                    case Place place ->
                            place == Place.LAST ? "last" : place == Place.ROOT ? "$" : "@";
                    case Variable(var name) -> "$" + JsonWriter.quote(name);
                    case Literal(var value) -> value.toString();
                    case Step(Literal(Jsonb.JsonNumber number), var accessor) ->
                            "(" + number + ")" + write(accessor);
                    case Step(Condition from, var accessor) ->
                            "(" + write(from, false) + ")" + write(accessor);
                    case Step(var from, var accessor) -> write(from, true) + write(accessor);
                    case Sign(var operator, var operand) -> operator + operand(operand, node);
                    case Arithmetic(var operator, var left, var right) ->
                            operand(left, node) + " " + operator + " " + operand(right, node);
                    case Test(var operator, var left, var right) ->
                            operand(left, node) + " " + operator + " " + operand(right, node);
                    case Junction(boolean and, var left, var right) ->
                            operand(left, node) + (and ? " && " : " || ") + operand(right, node);
                    case Not(var operand) -> "!(" + write(operand, false) + ")";
                    case IsUnknown(var operand) -> "(" + write(operand, false) + ") is unknown";
                    case Exists(var path) -> "exists (" + write(path, false) + ")";
                    case LikeRegex(var operand, var pattern, var flags) ->
                            operand(operand, node)
                                    + " like_regex "
                                    + JsonWriter.quote(pattern)
                                    + (flags.isEmpty() ? "" : " flag " + JsonWriter.quote(flags));
                };
        return enclosed && (precedence(node) < 6 || node instanceof LikeRegex)
                ? "(" + text + ")"
                : text;
    }

    private static String operand(Node operand, Node parent) {
        return write(operand, precedence(operand) <= precedence(parent));
    }

    private static int precedence(Node node) {
        return switch (node) {
            case Junction junction -> junction.and() ? 1 : 0;
            case Test _ -> 2;
            case Arithmetic arithmetic -> "+-".contains(arithmetic.operator()) ? 3 : 4;
            case Sign _ -> 5;
            default -> 6;
        };
    }

    private static String write(Accessor accessor) {
        return switch (accessor) {
            case Key(var name) -> "." + JsonWriter.quote(name.toString());
            case Wildcard wildcard -> wildcard == Wildcard.MEMBERS ? ".*" : "[*]";
            case Elements(var spans) ->
                    spans.stream()
                            .map(JsonPath::spanText)
                            .collect(Collectors.joining(",", "[", "]"));
            case Descendants(int first, int last) when first == 0 && last == LAST_LEVEL -> ".**";
            case Descendants(int first, int last) ->
                    ".**{" + level(first) + (first == last ? "" : " to " + level(last)) + "}";
            case Filter(var condition) -> "?(" + write(condition, false) + ")";
            case Call(var method, var arguments) ->
                    "."
                            + method
                            + arguments.stream()
                                    .map(Jsonb::toString)
                                    .collect(Collectors.joining(",", "(", ")"));
        };
    }

    private static String spanText(Elements.Span span) {
        return write(span.first(), false)
                + (span.last() == null ? "" : " to " + write(span.last(), false));
    }

    private static String level(int level) {
        return level == LAST_LEVEL ? "last" : Integer.toString(level);
    }
}
