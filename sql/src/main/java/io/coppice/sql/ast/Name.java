package io.coppice.sql.ast;

import java.util.List;

/// An identifier and where it stands.
public record Name(String text, int position) {
    public static List<String> texts(List<Name> names) {
        return names.stream().map(Name::text).toList();
    }

    @Override
    public String toString() {
        return text;
    }
}
