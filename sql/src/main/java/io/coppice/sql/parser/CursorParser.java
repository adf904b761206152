package io.coppice.sql.parser;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.sql.ast.Utility;
import io.coppice.sql.ast.Utility.Fetch.Direction;

/// DECLARE, FETCH and MOVE.
record CursorParser(Tokens in) {
    private record Movement(Direction direction, long count) {}

    Utility declare() {
        in.expect("declare");
        String name = in.identifier();
        boolean binary = false;
        boolean scroll = false;
        boolean noScroll = false;
        while (!in.accept("cursor")) {
            if (in.accept("binary")) {
                binary = true;
            } else if (in.accept("scroll")) {
                scroll = true;
            } else if (!in.acceptAny("insensitive", "asensitive")) {
                in.expect("no", "scroll");
                noScroll = true;
            }
        }
        if (scroll && noScroll) {
            throw SqlError.of(
                    SqlState.INVALID_CURSOR_DEFINITION, "cannot specify both SCROLL and NO SCROLL");
        }
        boolean hold = !in.accept("without", "hold") && in.accept("with", "hold");
        in.expect("for");
        return new Utility.DeclareCursor(
                name, binary, scroll, hold, in.sourced(new QueryParser(in)::query));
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
