package io.coppice.engine.types;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.JsonPath.Accessor;
import io.coppice.engine.types.JsonPath.Arithmetic;
import io.coppice.engine.types.JsonPath.Condition;
import io.coppice.engine.types.JsonPath.Descendants;
import io.coppice.engine.types.JsonPath.Elements;
import io.coppice.engine.types.JsonPath.Exists;
import io.coppice.engine.types.JsonPath.Filter;
import io.coppice.engine.types.JsonPath.IsUnknown;
import io.coppice.engine.types.JsonPath.Junction;
import io.coppice.engine.types.JsonPath.LikeRegex;
import io.coppice.engine.types.JsonPath.Literal;
import io.coppice.engine.types.JsonPath.Method;
import io.coppice.engine.types.JsonPath.Node;
import io.coppice.engine.types.JsonPath.Not;
import io.coppice.engine.types.JsonPath.Place;
import io.coppice.engine.types.JsonPath.Sign;
import io.coppice.engine.types.JsonPath.Step;
import io.coppice.engine.types.JsonPath.Test;
import io.coppice.engine.types.JsonPath.Variable;
import io.coppice.engine.types.JsonPath.Wildcard;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Reads the text of a SQL/JSON path, by recursive descent.
final class JsonPathReader {
    /// A chain of steps is as deep as it is long.
    private static final int MAX_TOKENS = 2000;

    private static final Pattern TOKEN =
            Pattern.compile(
                    "\\s*+(\\$?\"(?:[^\"\\\\]++|\\\\.)*+\"|(?:\\d++(?:\\.\\d*+)?|\\.\\d++)(?:[eE][-+]?\\d++)?|\\$?[\\p{L}_][\\p{L}\\w]*+|\\$\\d++|[=!<>]=|<>|&&|\\|\\||\\*\\*|\\S)",
                    Pattern.DOTALL);
    private static final Set<String> COMPARISONS = Set.of("==", "!=", "<>", "<", "<=", ">", ">=");
    private static final String END = "";

    private final List<String> tokens = new ArrayList<>();
    private int next;
    private int filters;
    private int subscripts;

    JsonPathReader(String text) {
        Matcher token = TOKEN.matcher(text);
        while (token.lookingAt()) {
            if (tokens.size() == MAX_TOKENS) {
                throw SqlError.of(SqlState.STATEMENT_TOO_COMPLEX, "jsonpath is too long")
                        .detail("At most %d names, values and symbols are allowed.", MAX_TOKENS);
            }
            tokens.add(token.group(1));
            token.region(token.end(), text.length());
        }
        if (tokens.isEmpty()) {
            throw NumberText.invalid(TypeKind.JSONPATH, text);
        }
    }

    JsonPath path() {
        boolean strict = !accept("lax") && accept("strict");
        Node root = junction(false);
        expect(END);
        return new JsonPath(strict, root);
    }

    private Node junction(boolean and) {
        Node left = and ? test() : junction(true);
        while (accept(and ? "&&" : "||")) {
            left = new Junction(and, condition(left), condition(and ? test() : junction(true)));
        }
        return left;
    }

    private Node test() {
        if (accept("!")) {
            return new Not(condition(primary()));
        }
        Node left = arithmetic("+-");
        if (COMPARISONS.contains(peek())) {
            return new Test(take().replace("<>", "!="), value(left), value(arithmetic("+-")));
        }
        if (accept("starts")) {
            expect("with");
            return new Test(
                    "starts with",
                    value(left),
                    peek().startsWith("$")
                            ? primary()
                            : new Literal(new Jsonb.JsonString(Bytes.of(string()))));
        }
        return accept("like_regex")
                ? new LikeRegex(value(left), string(), accept("flag") ? flags() : "")
                : left;
    }

    private String flags() {
        String flags = string();
        if (!flags.matches("[ismxq]*")) {
            throw SqlError.of(SqlState.SYNTAX_ERROR, "invalid input syntax for type jsonpath")
                    .detail("Unrecognized flag in LIKE_REGEX predicate.");
        }
        return Stream.of("i", "s", "m", "x", "q")
                .filter(flags::contains)
                .collect(Collectors.joining());
    }

    private Node arithmetic(String operators) {
        Supplier<Node> operand = () -> operators.equals("+-") ? arithmetic("*/%") : signed();
        Node left = operand.get();
        while (peek().length() == 1 && operators.contains(peek())) {
            left = new Arithmetic(take(), value(left), value(operand.get()));
        }
        return left;
    }

    private Node signed() {
        if (!peek().equals("-") && !peek().equals("+")) {
            return steps(primary());
        }
        String sign = take();
        Node operand = value(signed());
        return operand instanceof Literal(Jsonb.JsonNumber(var number))
                ? new Literal(new Jsonb.JsonNumber(sign.equals("-") ? number.negate() : number))
                : new Sign(sign, operand);
    }

    private Node primary() {
        if (accept("exists")) {
            return new Exists(value(parenthesized()));
        }
        if (peek().equals("(")) {
            Node inner = parenthesized();
            if (!accept("is")) {
                return inner;
            }
            expect("unknown");
            return new IsUnknown(condition(inner));
        }
        if (accept("@")) {
            return allowedIf(filters > 0, Place.CURRENT, "@ is not allowed in root expressions");
        }
        if (accept("last")) {
            return allowedIf(
                    subscripts > 0, Place.LAST, "LAST is allowed only in array subscripts");
        }
        if (peek().startsWith("$")) {
            String name = take().substring(1);
            return name.isEmpty()
                    ? Place.ROOT
                    : new Variable(name.startsWith("\"") ? unquoted(name) : name);
        }
        if (peek().matches("\\.?\\d.*")) {
            return new Literal(new Jsonb.JsonNumber(NumberText.parseNumeric(Bytes.of(take()))));
        }
        return new Literal(
                peek().matches("null|true|false")
                        ? JsonReader.parse(Bytes.of(take()))
                        : new Jsonb.JsonString(Bytes.of(string())));
    }

    private Node parenthesized() {
        expect("(");
        Node inner = junction(false);
        expect(")");
        return inner;
    }

    private Node steps(Node start) {
        Node path = start;
        while (peek().matches("[.\\[?]")) {
            path =
                    new Step(
                            path,
                            switch (take()) {
                                case "." -> member();
                                case "[" -> elements();
                                default -> filter();
                            });
        }
        return path;
    }

    private Accessor member() {
        if (accept("*")) {
            return Wildcard.MEMBERS;
        }
        if (accept("**")) {
            return accept("{") ? levels() : new Descendants(0, JsonPath.LAST_LEVEL);
        }
        String name = peek().matches("[\\p{L}_].*") ? take() : string();
        return accept("(") ? method(name) : new JsonPath.Key(Bytes.of(name));
    }

    private Accessor levels() {
        int first = level();
        int last = accept("to") ? level() : first;
        expect("}");
        return new Descendants(first, last);
    }

    private int level() {
        if (peek().matches("\\d{1,9}")) {
            return Integer.parseInt(take());
        }
        expect("last");
        return JsonPath.LAST_LEVEL;
    }

    private Accessor method(String name) {
        if (name.matches("(?i)date(time)?|time(stamp)?(_tz)?")
                || (name.equalsIgnoreCase("decimal") && !peek().equals(")"))) {
            throw SqlError.unsupported("this use of the jsonpath method .%s()", name);
        }
        Method method =
                Stream.of(Method.values())
                        .filter(known -> known.name().equalsIgnoreCase(name))
                        .findFirst()
                        .orElseThrow(this::syntaxError);
        expect(")");
        return method;
    }

    private Accessor elements() {
        if (accept("*")) {
            expect("]");
            return Wildcard.ELEMENTS;
        }
        List<Elements.Span> spans = new ArrayList<>();
        subscripts++;
        do {
            spans.add(
                    new Elements.Span(
                            value(arithmetic("+-")),
                            accept("to") ? value(arithmetic("+-")) : null));
        } while (accept(","));
        subscripts--;
        expect("]");
        return new Elements(spans);
    }

    private Accessor filter() {
        filters++;
        Condition condition = condition(parenthesized());
        filters--;
        return new Filter(condition);
    }

    private String string() {
        if (!peek().startsWith("\"") || peek().length() == 1) {
            throw syntaxError();
        }
        return unquoted(take());
    }

    /// Unlike JSON, a path takes any other escaped character for itself.
    private static String unquoted(String quoted) {
        StringBuilder json = new StringBuilder("\"");
        for (int i = 1; i < quoted.length() - 1; i++) {
            boolean escaped = quoted.charAt(i) == '\\';
            char letter = quoted.charAt(escaped ? ++i : i);
            json.append(
                    letter < ' '
                            ? "\\u%04x".formatted((int) letter)
                            : !escaped ? Character.toString(letter) : jsonEscape(letter));
        }
        return String.valueOf(JsonReader.parse(Bytes.of(json.append('"').toString())).asText());
    }

    private static String jsonEscape(char letter) {
        return switch (letter) {
            case '"', '\\', 'b', 'f', 'n', 'r', 't', 'u' -> "\\" + letter;
            case 'x' -> "\\u00";
            case 'v' -> "\\u000b";
            default -> Character.toString(letter);
        };
    }

    private static Node allowedIf(boolean allowed, Place place, String message) {
        if (!allowed) {
            throw SqlError.of(SqlState.SYNTAX_ERROR, "%s", message);
        }
        return place;
    }

    private Condition condition(Node node) {
        if (node instanceof Condition condition) {
            return condition;
        }
        throw syntaxError();
    }

    private Node value(Node node) {
        if (node instanceof Condition) {
            throw syntaxError();
        }
        return node;
    }

    private String peek() {
        return next < tokens.size() ? tokens.get(next) : END;
    }

    private String take() {
        return tokens.get(next++);
    }

    private boolean accept(String token) {
        boolean found = peek().equalsIgnoreCase(token);
        next += found ? 1 : 0;
        return found;
    }

    private void expect(String token) {
        if (!accept(token)) {
            throw syntaxError();
        }
    }

    private SqlError syntaxError() {
        return peek().equals(END)
                ? SqlError.of(SqlState.SYNTAX_ERROR, "syntax error at end of jsonpath input")
                : SqlError.of(
                        SqlState.SYNTAX_ERROR,
                        "syntax error at or near \"%s\" of jsonpath input",
                        peek());
    }
}
