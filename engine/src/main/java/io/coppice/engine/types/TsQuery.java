package io.coppice.engine.types;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A `tsquery`. Its depth is limited, so code may recurse over it.
///
/// @param root null in the empty query, which matches nothing
public record TsQuery(@Nullable Node root) {
    public static final TsQuery EMPTY = new TsQuery(null);
    public static final int MAX_DEPTH = 1000;
    public static final int MAX_NODES = 32_767;
    public static final int MAX_DISTANCE = 16_384;

    public sealed interface Node {}

    /// @param prefix whether it stands for every lexeme that starts with it
    /// @param weights a bit for each weight that it matches, from D in the lowest; 0 matches all
    public record Lexeme(Bytes text, boolean prefix, int weights) implements Node {
        public boolean matches(Bytes lexeme) {
            return (prefix && lexeme.length() > text.length())
                    ? Arrays.equals(
                            lexeme.array(),
                            lexeme.start(),
                            lexeme.start() + text.length(),
                            text.array(),
                            text.start(),
                            text.end())
                    : text.equals(lexeme);
        }

        public boolean allows(int weight) {
            return weights == 0 || (weights >> weight & 1) != 0;
        }
    }

    public record Not(Node operand) implements Node {}

    public sealed interface Binary extends Node {
        Node left();

        Node right();
    }

    public record And(Node left, Node right) implements Binary {}

    public record Or(Node left, Node right) implements Binary {}

    /// `right` starts `distance` positions after the end of `left`.
    public record Phrase(Node left, Node right, int distance) implements Binary {}

    public TsQuery {
        if (root != null) {
            count(root, 1);
        }
    }

    private static int count(Node node, int depth) {
        if (depth > MAX_DEPTH) {
            throw tooDeep();
        }
        int count =
                switch (node) {
                    case Lexeme _ -> 1;
                    case Not not -> 1 + count(not.operand(), depth + 1);
                    case Binary both ->
                            1 + count(both.left(), depth + 1) + count(both.right(), depth + 1);
                };
        if (count > MAX_NODES) {
            throw tooLarge();
        }
        return count;
    }

    static SqlError tooDeep() {
        return SqlError.of(SqlState.STATEMENT_TOO_COMPLEX, "tsquery is too deep")
                .detail("The limit is %d levels.", MAX_DEPTH);
    }

    public static SqlError tooLarge() {
        return SqlError.of(SqlState.PROGRAM_LIMIT_EXCEEDED, "tsquery is too large")
                .detail("The limit is %d lexemes and operators.", MAX_NODES);
    }

    public static int checkDistance(long distance) {
        if (distance < 0 || distance > MAX_DISTANCE) {
            throw SqlError.of(
                    SqlState.INVALID_PARAMETER_VALUE,
                    "distance in phrase operator must be an integer value between zero and %d inclusive",
                    MAX_DISTANCE);
        }
        return (int) distance;
    }

    /// What separates words in text search: white space that may break a line.
    public static boolean isSpace(int character) {
        return character >= ' '
                ? Character.isWhitespace(character)
                : character >= '\t' && character <= '\r';
    }

    /// SQL's equality, which pays no heed to weights and prefixes. The nodes' own does.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof TsQuery that && TsQueryType.key(this).equals(TsQueryType.key(that));
    }

    @Override
    public int hashCode() {
        return TsQueryType.key(this).hashCode();
    }

    /// The number of lexemes and operators.
    public int size() {
        return root == null ? 0 : count(root, 1);
    }

    /// Its lexemes from left to right, with repeats.
    public List<Lexeme> lexemes() {
        List<Lexeme> lexemes = new ArrayList<>();
        if (root != null) {
            collect(root, lexemes);
        }
        return lexemes;
    }

    private static void collect(Node node, List<Lexeme> lexemes) {
        switch (node) {
            case Lexeme lexeme -> lexemes.add(lexeme);
            case Not not -> collect(not.operand(), lexemes);
            case Binary both -> {
                collect(both.left(), lexemes);
                collect(both.right(), lexemes);
            }
        }
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder();
        if (root != null) {
            write(root, 0, text);
        }
        return text.toString();
    }

    private static void write(Node node, int bareFrom, StringBuilder text) {
        int precedence =
                switch (node) {
                    case Or _ -> 1;
                    case And _ -> 2;
                    case Phrase _ -> 3;
                    case Not _, Lexeme _ -> 4;
                };
        text.append(precedence < bareFrom ? "( " : "");
        switch (node) {
            case Lexeme lexeme -> {
                text.append(LexemeReader.quote(lexeme.text()));
                text.append(lexeme.prefix() ? ":*" : lexeme.weights() != 0 ? ":" : "");
                for (int weight = 3; weight >= 0 && lexeme.weights() != 0; weight--) {
                    if (lexeme.allows(weight)) {
                        text.append(TsVector.WEIGHTS.charAt(weight));
                    }
                }
            }
            case Not not -> write(not.operand(), precedence, text.append('!'));
            case Binary both -> {
                write(both.left(), precedence, text);
                text.append(
                        switch (both) {
                            case Or _ -> " | ";
                            case And _ -> " & ";
                            case Phrase phrase ->
                                    phrase.distance() == 1
                                            ? " <-> "
                                            : " <" + phrase.distance() + "> ";
                        });
                write(both.right(), precedence + (both instanceof Phrase ? 1 : 0), text);
            }
        }
        text.append(precedence < bareFrom ? " )" : "");
    }
}
