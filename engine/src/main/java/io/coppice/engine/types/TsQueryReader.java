package io.coppice.engine.types;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.types.TsQuery.Lexeme;
import io.coppice.engine.types.TsQuery.Node;
import java.util.function.Function;

/// Reads the text form of a `tsquery`.
public final class TsQueryReader {
    private static final int OR = 1;
    private static final int AND = 2;
    private static final int PHRASE = 3;
    private static final int NOT = 4;

    private final LexemeReader in;
    private final Function<Lexeme, Node> meaning;
    private int operands;

    private TsQueryReader(String text, Function<Lexeme, Node> meaning) {
        this.in = new LexemeReader(text, TypeKind.TSQUERY);
        this.meaning = meaning;
    }

    /// @param meaning what to put in the place of each operand
    public static TsQuery read(String text, Function<Lexeme, Node> meaning) {
        TsQueryReader reader = new TsQueryReader(text, meaning);
        if (!reader.in.skipSpaces()) {
            return TsQuery.EMPTY;
        }
        Node root = reader.expression(OR, 0);
        if (reader.in.skipSpaces()) {
            throw reader.in.syntaxError();
        }
        return new TsQuery(root);
    }

    static TsQuery read(String text) {
        return read(
                text,
                lexeme -> {
                    if (lexeme.text().length() > TsVector.MAX_LEXEME_BYTES) {
                        throw SqlError.of(
                                SqlState.PROGRAM_LIMIT_EXCEEDED,
                                "word is too long in tsquery: \"%s\"",
                                text);
                    }
                    return lexeme;
                });
    }

    /// Reads on while the operators bind at least as tightly as `loosest`.
    private Node expression(int loosest, int depth) {
        // A level of the tree may be written as an operator and a parenthesis.
        if (depth > 2 * TsQuery.MAX_DEPTH) {
            throw TsQuery.tooDeep();
        }
        if (!in.skipSpaces()) {
            throw in.error("no operand in tsquery");
        }
        Node node;
        if (in.accept('!')) {
            node = new TsQuery.Not(expression(NOT, depth + 1));
        } else if (in.accept('(')) {
            node = expression(OR, depth + 1);
            if (!in.accept(')')) {
                throw in.syntaxError();
            }
        } else {
            node = operand();
        }
        while (in.skipSpaces()) {
            if (loosest <= OR && in.accept('|')) {
                node = new TsQuery.Or(node, expression(AND, depth + 1));
            } else if (loosest <= AND && in.accept('&')) {
                node = new TsQuery.And(node, expression(PHRASE, depth + 1));
            } else if (loosest <= PHRASE && in.accept('<')) {
                int distance = in.accept('-') ? 1 : TsQuery.checkDistance(in.number());
                if (!in.accept('>') || in.peek() == LexemeReader.END) {
                    throw in.syntaxError();
                }
                node = new TsQuery.Phrase(node, expression(NOT, depth + 1), distance);
            } else {
                break;
            }
        }
        return node;
    }

    private Node operand() {
        if (in.peek() == ':') {
            throw in.syntaxError();
        }
        if (++operands > TsQuery.MAX_NODES) {
            throw TsQuery.tooLarge();
        }
        Bytes text = Bytes.of(in.lexeme("!&|()<"));
        boolean prefix = false;
        int weights = 0;
        boolean labelled = in.accept(':');
        while (labelled) {
            int weight = in.weight();
            if (weight >= 0) {
                weights |= 1 << weight;
            } else {
                labelled = in.accept('*');
                prefix |= labelled;
            }
        }
        return meaning.apply(new Lexeme(text, prefix, weights));
    }
}
