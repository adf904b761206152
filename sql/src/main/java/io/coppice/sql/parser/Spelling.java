package io.coppice.sql.parser;

import io.coppice.engine.types.Keywords;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.Piece;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/// Collects the pieces of a form that the parser turns into something else.
final class Spelling {
    private static final Set<String> KEYWORDS =
            Keywords.words(
                    """
        absent array as asc by columns conditional current default desc empty error exclude exists false \
        filter first following for format from group groups is json keep key keys last nested no null nulls \
        object omit on order ordinality others over partition passing path preceding quotes range returning row \
        rows scalar string ties true unbounded unconditional unique unknown value where with without wrapper""");

    private final List<Piece> pieces = new ArrayList<>();
    private boolean attached = true;

    /// A call that is printed by a template, where each `?` is the next of `operands`.
    static Expression.Keyword call(
            String function,
            List<Expression> arguments,
            int position,
            String template,
            List<Expression> operands) {
        return new Expression.Keyword(
                function,
                Expression.Call.of(function, arguments, position),
                of(template, operands),
                position);
    }

    static List<Piece> of(String template, List<Expression> operands) {
        List<Piece> pieces = new ArrayList<>();
        String[] words = template.split("\\?", -1);
        for (int i = 0; i < words.length; i++) {
            pieces.add(new Piece.Words(words[i]));
            if (i < operands.size()) {
                pieces.add(new Piece.Value(operands.get(i)));
            }
        }
        return pieces;
    }

    /// Adds a token, as it was written but for the case of a keyword.
    void add(Token token, String written) {
        boolean opensCall = token.is("(") && pieces.size() == 1;
        if (!token.is(",") && !token.is(")") && !opensCall) {
            separate();
        }
        pieces.add(
                new Piece.Words(
                        token.isOneOf(KEYWORDS)
                                        || (pieces.isEmpty() && token.kind() == Token.Kind.WORD)
                                ? token.upper()
                                : written));
        attached = token.is("(");
    }

    void add(Piece operand) {
        separate();
        pieces.add(operand);
        attached = false;
    }

    private void separate() {
        if (!attached) {
            pieces.add(new Piece.Words(" "));
        }
    }

    List<Piece> pieces() {
        return pieces;
    }
}
