package io.coppice.engine.textsearch;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.function.SqlFunction;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.types.TsQuery;
import io.coppice.engine.types.TsQuery.And;
import io.coppice.engine.types.TsQuery.Binary;
import io.coppice.engine.types.TsQuery.Lexeme;
import io.coppice.engine.types.TsQuery.Node;
import io.coppice.engine.types.TsQuery.Not;
import io.coppice.engine.types.TsQuery.Or;
import io.coppice.engine.types.TsQuery.Phrase;
import java.util.Set;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/// Combines and inspects queries. An operator passes over an empty query.
public final class TsQueryFunctions {
    private TsQueryFunctions() {}

    @SqlFunction("&&(tsquery, tsquery) tsquery")
    @SqlFunction("tsquery_and(tsquery, tsquery) tsquery")
    public static TsQuery and(TsQuery left, TsQuery right) {
        return new TsQuery(join(left.root(), right.root(), And::new));
    }

    @SqlFunction("||(tsquery, tsquery) tsquery")
    @SqlFunction("tsquery_or(tsquery, tsquery) tsquery")
    public static TsQuery or(TsQuery left, TsQuery right) {
        return new TsQuery(join(left.root(), right.root(), Or::new));
    }

    @SqlFunction("<->(tsquery, tsquery) tsquery")
    @SqlFunction("tsquery_phrase(tsquery, tsquery) tsquery")
    public static TsQuery followedBy(TsQuery left, TsQuery right) {
        return phrase(left, right, 1);
    }

    @SqlFunction("tsquery_phrase(tsquery, tsquery, int4) tsquery")
    public static TsQuery phrase(TsQuery left, TsQuery right, long distance) {
        int checked = TsQuery.checkDistance(distance);
        return new TsQuery(join(left.root(), right.root(), (a, b) -> new Phrase(a, b, checked)));
    }

    @SqlFunction("!!(tsquery) tsquery")
    @SqlFunction("tsquery_not(tsquery) tsquery")
    public static TsQuery not(TsQuery query) {
        return query.root() == null ? query : new TsQuery(new Not(query.root()));
    }

    private static @Nullable Node join(
            @Nullable Node left, @Nullable Node right, BinaryOperator<Node> operator) {
        return left == null ? right : right == null ? left : operator.apply(left, right);
    }

    /// Only the lexemes count, not the operators.
    @SqlFunction("@>(tsquery, tsquery) bool")
    public static boolean contains(TsQuery whole, TsQuery part) {
        return texts(whole).containsAll(texts(part));
    }

    @SqlFunction("<@(tsquery, tsquery) bool")
    public static boolean isContained(TsQuery part, TsQuery whole) {
        return contains(whole, part);
    }

    private static Set<Bytes> texts(TsQuery query) {
        return Set.copyOf(Lists.map(query.lexemes(), Lexeme::text));
    }

    @SqlFunction("numnode(tsquery) int4")
    public static long size(TsQuery query) {
        return query.size();
    }

    /// The part that an index can look up, or `T` if there is none.
    @SqlFunction("querytree(tsquery) text")
    public static String indexable(TsQuery query) {
        if (query.root() == null) {
            return "";
        }
        Node required = withoutNegations(query.root());
        return required == null ? "T" : new TsQuery(required).toString();
    }

    private static @Nullable Node withoutNegations(Node node) {
        if (!(node instanceof Binary both)) {
            return node instanceof Not ? null : node;
        }
        Node left = withoutNegations(both.left());
        Node right = withoutNegations(both.right());
        return switch (both) {
            case Or _ -> left == null || right == null ? null : new Or(left, right);
            case And _ -> join(left, right, And::new);
            case Phrase phrase -> join(left, right, (a, b) -> new Phrase(a, b, phrase.distance()));
        };
    }
}
