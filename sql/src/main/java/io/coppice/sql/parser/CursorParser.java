package io.coppice.sql.parser;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.sql.ast.Query;
import io.coppice.sql.ast.Sourced;
import io.coppice.sql.ast.Utility;
import io.coppice.sql.ast.Utility.DeclareCursor.Scroll;
import io.coppice.sql.ast.Utility.Fetch.Direction;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/// DECLARE, FETCH and MOVE.
record CursorParser(Tokens in) {
    private record Movement(Direction direction, long count) {}

    Utility declare() {
        in.expect("declare");
        String name = in.identifier();
        boolean binary = false;
        boolean scroll = false;
        boolean noScroll = false;
        Set<String> sensitivities = new HashSet<>();
        while (!in.accept("cursor")) {
            if (in.accept("binary")) {
                binary = true;
            } else if (in.accept("scroll")) {
                scroll = true;
            } else if (in.at("insensitive") || in.at("asensitive")) {
                sensitivities.add(in.take().is("insensitive") ? "insensitive" : "asensitive");
            } else {
                in.expect("no", "scroll");
                noScroll = true;
            }
        }
        if (scroll && noScroll) {
            throw SqlError.of(
                    SqlState.INVALID_CURSOR_DEFINITION, "cannot specify both SCROLL and NO SCROLL");
        }
        if (sensitivities.size() > 1) {
            throw SqlError.of(
                    SqlState.INVALID_CURSOR_DEFINITION,
                    "cannot specify both ASENSITIVE and INSENSITIVE");
        }
        boolean hold = !in.accept("without", "hold") && in.accept("with", "hold");
        in.expect("for");
        Sourced<Query> query = in.sourced(new QueryParser(in)::query);
        if (Lists.any(query.node().with().items(), item -> !(item.body() instanceof Query))) {
            throw SqlError.of(
                    SqlState.FEATURE_NOT_SUPPORTED,
                    "DECLARE CURSOR must not contain data-modifying statements in WITH");
        }
        List<Query.Locking> locking = query.node().locking();
        if (!locking.isEmpty()) {
            requireLockable(
                    locking.getFirst(), hold, scroll, sensitivities.contains("insensitive"));
        }
        Scroll mode = noScroll || !locking.isEmpty() ? Scroll.NO_SCROLL : Scroll.UNSPECIFIED;
        return new Utility.DeclareCursor(name, binary, scroll ? Scroll.SCROLL : mode, hold, query);
    }

    private static void requireLockable(
            Query.Locking locking, boolean hold, boolean scroll, boolean insensitive) {
        String clause = "FOR " + locking.strength().name().replace('_', ' ');
        if (hold || scroll) {
            throw SqlError.of(
                            SqlState.FEATURE_NOT_SUPPORTED,
                            "DECLARE %s ... %s is not supported",
                            hold ? "CURSOR WITH HOLD" : "SCROLL CURSOR",
                            clause)
                    .detail("%s cursors must be READ ONLY.", hold ? "Holdable" : "Scrollable");
        }
        if (insensitive) {
            throw SqlError.of(
                            SqlState.INVALID_CURSOR_DEFINITION,
                            "DECLARE INSENSITIVE CURSOR ... %s is not valid",
                            clause)
                    .detail("Insensitive cursors must be READ ONLY.");
        }
    }

    Utility fetch() {
        boolean move = in.take().is("move");
        Movement movement = movement();
        in.acceptAny("from", "in");
        return new Utility.Fetch(in.identifier(), movement.direction(), movement.count(), move);
    }

    private Movement movement() {
        if (in.accept("prior")) {
            return new Movement(Direction.BACKWARD, 1);
        }
        if (in.at("first") || in.at("last")) {
            return new Movement(Direction.ABSOLUTE, in.take().is("first") ? 1 : -1);
        }
        if (in.accept("next")) {
            return new Movement(Direction.FORWARD, 1);
        }
        Direction direction = in.acceptWords(Direction.class);
        if (direction == Direction.ABSOLUTE || direction == Direction.RELATIVE) {
            return new Movement(direction, in.signedInteger());
        }
        boolean counted = in.at(Token.Kind.INTEGER) || in.at("-") || in.at("+");
        long count = in.accept("all") ? Long.MAX_VALUE : counted ? in.signedInteger() : 1;
        return new Movement(direction == null ? Direction.FORWARD : direction, count);
    }
}
