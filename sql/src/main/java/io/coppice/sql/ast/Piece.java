package io.coppice.sql.ast;

/// A part of a form that has a syntax of its own, as a definition prints it.
public sealed interface Piece {
    record Words(String text) implements Piece {}

    /// An operand that the form's meaning holds too, as the very same node.
    record Value(Expression expression) implements Piece {}

    record Type(TypeName name) implements Piece {}

    record Rows(Query query) implements Piece {}
}
