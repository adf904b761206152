package io.coppice.engine.regex;

/// A condition on the two characters around a position.
enum Anchor {
    TEXT_START,
    TEXT_END,
    LINE_START,
    LINE_END,
    WORD_START,
    WORD_END,
    WORD_EDGE,
    NO_WORD_EDGE;

    /// All that an anchor needs to know of a character.
    enum Neighbour {
        NONE,
        NEWLINE,
        WORD,
        OTHER;

        /// @param character negative past either end of the text
        static Neighbour of(int character) {
            if (character < 0 || character == '\n') {
                return character < 0 ? NONE : NEWLINE;
            }
            return CharacterClasses.isWord(character) ? WORD : OTHER;
        }
    }

    boolean holds(Neighbour before, Neighbour after) {
        boolean wordBefore = before == Neighbour.WORD;
        boolean wordAfter = after == Neighbour.WORD;
        return switch (this) {
            case TEXT_START -> before == Neighbour.NONE;
            case TEXT_END -> after == Neighbour.NONE;
            case LINE_START -> before == Neighbour.NONE || before == Neighbour.NEWLINE;
            case LINE_END -> after == Neighbour.NONE || after == Neighbour.NEWLINE;
            case WORD_START -> !wordBefore && wordAfter;
            case WORD_END -> wordBefore && !wordAfter;
            case WORD_EDGE -> wordBefore != wordAfter;
            case NO_WORD_EDGE -> wordBefore == wordAfter;
        };
    }
}
