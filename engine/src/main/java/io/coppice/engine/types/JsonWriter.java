package io.coppice.engine.types;

import java.util.Collection;
import java.util.HexFormat;
import java.util.function.Consumer;

/// Writes JSON as PostgreSQL prints `jsonb`.
public final class JsonWriter {
    private static final String INDENT = "    ";

    private final StringBuilder out = new StringBuilder();
    private final boolean pretty;

    private JsonWriter(boolean pretty) {
        this.pretty = pretty;
    }

    static String write(Jsonb value) {
        return new JsonWriter(false).append(value, 0).toString();
    }

    public static String pretty(Jsonb value) {
        return new JsonWriter(true).append(value, 0).toString();
    }

    public static String quote(String text) {
        var quoted = new StringBuilder("\"");
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            int escape = "\"\\\b\f\n\r\t".indexOf(c);
            if (escape >= 0) {
                quoted.append('\\').append("\"\\bfnrt".charAt(escape));
            } else if (c < ' ') {
                quoted.append("\\u").append(HexFormat.of().toHexDigits(c));
            } else {
                quoted.append(c);
            }
        }
        return quoted.append('"').toString();
    }

    private StringBuilder append(Jsonb value, int depth) {
        return switch (value) {
            case Jsonb.JsonString(var text) -> out.append(quote(text.toString()));
            case Jsonb.JsonArray(var elements) ->
                    container('[', elements, element -> append(element, depth + 1), ']', depth);
            case Jsonb.JsonObject(var fields) ->
                    container(
                            '{',
                            fields.entrySet(),
                            field -> {
                                out.append(quote(field.getKey().toString())).append(": ");
                                append(field.getValue(), depth + 1);
                            },
                            '}',
                            depth);
            case Jsonb.JsonNull _, Jsonb.JsonNumber _, Jsonb.JsonBoolean _, Jsonb.JsonDateTime _ ->
                    out.append(value);
        };
    }

    private <T> StringBuilder container(
            char open, Collection<T> members, Consumer<T> writeMember, char close, int depth) {
        out.append(open);
        String separator = "";
        for (T member : members) {
            out.append(separator);
            newLine(depth + 1);
            writeMember.accept(member);
            separator = pretty ? "," : ", ";
        }
        newLine(depth);
        return out.append(close);
    }

    private void newLine(int depth) {
        if (pretty) {
            out.append('\n').repeat(INDENT, depth);
        }
    }
}
