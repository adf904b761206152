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
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Reads the text of a SQL/JSON path, by recursive descent.
final class JsonPathReader {
    /// A chain of steps is as deep as it is long.
    private static final int MAX_TOKENS = 2000;

    private static final String STRING = "\\$?\"(?:[^\"\\\\]++|\\\\.)*+\"";
    private static final String NUMBER =
            "0[xob]\\p{XDigit}(?:_?\\p{XDigit})*+|(?:%1$s(?:\\.(?:%1$s)?)?|\\.%1$s)(?:[eE][-+]?%1$s)?"
                    .formatted("\\d(?:_?\\d)*+");
    private static final String NAME = "\\$?[\\p{L}_][\\p{L}\\w]*+|\\$\\d++";
    private static final String SYMBOL = "[=!<>]=|<>|&&|\\|\\||\\*\\*|\\S";
    private static final Pattern TOKEN =
            Pattern.compile(
                    "\\s*+(" + String.join("|", STRING, NUMBER, NAME, SYMBOL) + ")",
                    Pattern.DOTALL);
    private static final Pattern BRACED_ESCAPE =
            Pattern.compile("\\\\(?:u\\{(\\p{XDigit}{1,6})}|.)", Pattern.DOTALL);
    private static final Set<String> COMPARISONS = Set.of("==", "!=", "<>", "<", "<=", ">", ">=");
    private static final String END = "";

    private final List<String> tokens = new ArrayList<>();
    private final List<LikeRegex> patterns = new ArrayList<>();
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

    /// As [#path], and fails if a pattern in it is invalid.
    JsonPath checkedPath() {
        JsonPath path = path();
        patterns.forEach(LikeRegex::compile);
        return path;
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
        if (!accept("like_regex")) {
            return left;
        }
        patterns.add(new LikeRegex(value(left), string(), accept("flag") ? flags() : ""));
        return patterns.getLast();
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
            return new Literal(new Jsonb.JsonNumber(number()));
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
        Method method =
                Stream.of(Method.values())
                        .filter(known -> known.name().equalsIgnoreCase(name))
                        .findFirst()
                        .orElseThrow(this::syntaxError);
        List<Jsonb> arguments = peek().equals(")") ? List.of() : argumentsOf(method);
        expect(")");
        return new JsonPath.Call(method, arguments);
    }

    private List<Jsonb> argumentsOf(Method method) {
        return switch (method) {
            case DATETIME -> List.of(new Jsonb.JsonString(Bytes.of(string())));
            case TIME, TIME_TZ, TIMESTAMP, TIMESTAMP_TZ -> List.of(integer(false));
            case DECIMAL -> {
                Jsonb precision = integer(true);
                yield accept(",") ? List.of(precision, integer(true)) : List.of(precision);
            }
            default -> throw syntaxError();
        };
    }

    private Jsonb integer(boolean signed) {
        boolean negative = signed && !accept("+") && accept("-");
        if (!peek().matches("\\d[\\d_]*")) {
            throw syntaxError();
        }
        Numeric value = number();
        return new Jsonb.JsonNumber(negative ? value.negate() : value);
    }

    private Numeric number() {
        if (peek().matches("0[\\d_].*|0b.*[^01_].*|0o.*[^0-7_].*")) {
            throw syntaxError();
        }
        return NumberText.parseNumeric(Bytes.of(take()));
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
    private static String unquoted(String written) {
        String quoted =
                BRACED_ESCAPE
                        .matcher(written)
                        .replaceAll(escape -> Matcher.quoteReplacement(inFourDigits(escape)));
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

    private static String inFourDigits(MatchResult escape) {
        if (escape.group(1) == null
                || !Character.isValidCodePoint(Integer.parseInt(escape.group(1), 16))) {
            return escape.group();
        }
        return Character.toString(Integer.parseInt(escape.group(1), 16))
                .chars()
                .mapToObj("\\u%04x"::formatted)
                .collect(Collectors.joining());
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
