package io.coppice.engine.textsearch;

/// A piece of a text, from `start` up to `end`.
record TextToken(Kind kind, int start, int end) {
    /// In the order of their numbers in PostgreSQL, which start at one.
    enum Kind {
        ASCIIWORD("Word, all ASCII"),
        WORD("Word, all letters"),
        NUMWORD("Word, letters and digits"),
        EMAIL("Email address"),
        URL("URL"),
        HOST("Host"),
        SFLOAT("Scientific notation"),
        VERSION("Version number"),
        HWORD_NUMPART("Hyphenated word part, letters and digits"),
        HWORD_PART("Hyphenated word part, all letters"),
        HWORD_ASCIIPART("Hyphenated word part, all ASCII"),
        BLANK("Space symbols"),
        TAG("XML tag"),
        PROTOCOL("Protocol head"),
        NUMHWORD("Hyphenated word, letters and digits"),
        ASCIIHWORD("Hyphenated word, all ASCII"),
        HWORD("Hyphenated word, all letters"),
        URL_PATH("URL path"),
        FILE("File or path name"),
        FLOAT("Decimal notation"),
        INT("Signed integer"),
        UINT("Unsigned integer"),
        ENTITY("XML entity");

        final String description;

        Kind(String description) {
            this.description = description;
        }

        /// Whether it takes a position in a document.
        boolean isIndexed() {
            return this != BLANK && this != TAG && this != PROTOCOL && this != ENTITY;
        }

        boolean isAsciiWord() {
            return this == ASCIIWORD || this == ASCIIHWORD || this == HWORD_ASCIIPART;
        }

        boolean isWord() {
            return isAsciiWord() || this == WORD || this == HWORD || this == HWORD_PART;
        }

        boolean isHyphenated() {
            return this == ASCIIHWORD || this == HWORD || this == NUMHWORD;
        }
    }

    String in(String text) {
        return text.substring(start, end);
    }
}
