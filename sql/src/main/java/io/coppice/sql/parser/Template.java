package io.coppice.sql.parser;

import io.coppice.sql.ast.Expression;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// A simple statement with parameters in place of the literals that applications vary: those that are
/// compared for equality, assigned or inserted. No good plan depends on their values.
///
///     UPDATE t SET n = n + 5 WHERE id = 7     =>     UPDATE t SET n = n + $1 WHERE id = $2
public record Template(String text, List<Expression.Literal> literals) {
    private static final int MAX_LITERALS = 200;
    private static final Set<String> NOT_SIMPLE =
            Set.of("select", "with", "or", "group", "distinct", "merge");

    private enum Part {
        OTHER,
        WHERE,
        SET,
        VALUES
    }

    /// Null if the statement is not simple, or has no such literal.
    public static @Nullable Template of(String sql) {
        List<Token> tokens = Lexer.tokenize(sql);
        StringBuilder text = new StringBuilder();
        List<Expression.Literal> literals = new ArrayList<>();
        Part part = Part.OTHER;
        int copied = 0;
        int depth = 0;
        for (int i = 1; i < tokens.size() - 1; i++) {
            Token token = tokens.get(i);
            if (token.kind() == Token.Kind.PARAMETER
                    || token.isOneOf(NOT_SIMPLE)
                    || literals.size() > MAX_LITERALS) {
                return null;
            }
            depth += token.is("(") || token.is("[") ? 1 : token.is(")") || token.is("]") ? -1 : 0;
            part = depth == 0 && token.kind() == Token.Kind.WORD ? after(token.text(), part) : part;
            Expression.Literal.Kind kind = kindOf(token);
            if (kind != null
                    && varies(part, tokens.get(i - 1), depth)
                    && !tokens.get(i + 1).is("::")) {
                literals.add(new Expression.Literal(kind, token.text(), token.position()));
                text.append(sql, copied, token.start())
                        .append(" $")
                        .append(literals.size())
                        .append(' ');
                copied = token.end();
            }
        }
        return literals.isEmpty()
                ? null
                : new Template(text.append(sql, copied, sql.length()).toString(), literals);
    }

    private static Part after(String word, Part current) {
        return switch (word) {
            case "where" -> Part.WHERE;
            case "set" -> Part.SET;
            case "values" -> Part.VALUES;
            case "from", "returning", "order", "limit", "offset", "fetch", "on" -> Part.OTHER;
            default -> current;
        };
    }

    private static Expression.Literal.@Nullable Kind kindOf(Token token) {
        return switch (token.kind()) {
            case INTEGER -> Expression.Literal.Kind.INTEGER;
            case DECIMAL -> Expression.Literal.Kind.DECIMAL;
            case STRING -> Expression.Literal.Kind.STRING;
            default -> null;
        };
    }

    private static boolean varies(Part part, Token previous, int depth) {
        return switch (part) {
            case OTHER -> false;
            case WHERE -> previous.is("=");
            case SET -> previous.is("=") || previous.is("+") || previous.is("-");
            case VALUES -> depth == 1 && (previous.is("(") || previous.is(",") || previous.is("-"));
        };
    }
}
