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
        ASCII_WORD,
        WORD,
        OTHER;

        /// @param character negative past either end of the text
        static Neighbour of(int character) {
            if (character < 0 || character == '\n') {
                return character < 0 ? NONE : NEWLINE;
            }
            if (!CharacterClasses.isWord(character)) {
                return OTHER;
            }
            return character < 0x80 ? ASCII_WORD : WORD;
        }

        boolean isWord(boolean asciiOnly) {
            return this == ASCII_WORD || (this == WORD && !asciiOnly);
        }
    }

    boolean seesLines() {
        return this == LINE_START || this == LINE_END;
    }

    boolean seesWords() {
        return !seesLines() && this != TEXT_START && this != TEXT_END;
    }

    boolean holds(Neighbour before, Neighbour after, boolean asciiWords) {
        boolean wordBefore = before.isWord(asciiWords);
        boolean wordAfter = after.isWord(asciiWords);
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
