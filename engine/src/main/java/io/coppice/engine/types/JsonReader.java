package io.coppice.engine.types;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import org.jspecify.annotations.Nullable;

/// Reads JSON text, strictly.
public final class JsonReader {
    private static final JsonFactory FACTORY =
            new JsonFactoryBuilder()
                    .disable(JsonFactory.Feature.CHARSET_DETECTION)
                    .streamReadConstraints(
                            StreamReadConstraints.builder()
                                    .maxStringLength(Integer.MAX_VALUE)
                                    .maxNameLength(Integer.MAX_VALUE)
                                    .maxNumberLength(Numeric.MAX_INTEGER_DIGITS + Numeric.MAX_SCALE)
                                    .build())
                    .build();

    /// A field of an object, or an element of an array (which has no key), as it was written.
    public record Member(@Nullable String key, Bytes text) {}

    private interface Reading<T> {
        T from(JsonParser parser) throws IOException;
    }

    private JsonReader() {}

    public static Jsonb parse(Bytes text) {
        return read(text, JsonReader::value);
    }

    /// Returns `text` if it is one JSON value.
    public static Bytes validate(Bytes text) {
        read(text, JsonParser::skipChildren);
        return text;
    }

    /// The members of a `json` object or array. A scalar has none.
    public static List<Member> members(Bytes text) {
        return read(text, parser -> membersOf(parser, text));
    }

    private static List<Member> membersOf(JsonParser parser, Bytes text) throws IOException {
        List<Member> members = new ArrayList<>();
        boolean container = parser.currentToken().isStructStart();
        while (container && !parser.nextToken().isStructEnd()) {
            String key = null;
            if (parser.currentToken() == JsonToken.FIELD_NAME) {
                key = parser.currentName();
                parser.nextToken();
            }
            int start = text.start() + (int) parser.currentTokenLocation().getByteOffset();
            parser.skipChildren().finishToken();
            int end =
                    parser.currentToken().isNumeric()
                            ? start + parser.getTextLength()
                            : text.start() + (int) parser.currentLocation().getByteOffset();
            members.add(new Member(key, new Bytes(text.array(), start, end)));
        }
        return members;
    }

    private static <T> T read(Bytes text, Reading<T> reading) {
        try (JsonParser parser = FACTORY.createParser(text.array(), text.start(), text.length())) {
            if (parser.nextToken() == null) {
                throw malformed(text, "There is no value");
            }
            T result = reading.from(parser);
            if (parser.nextToken() != null) {
                throw malformed(text, "There is more than one value");
            }
            return result;
        } catch (JsonProcessingException e) {
            throw malformed(text, e.getOriginalMessage().replaceFirst("(?s) \\(.*", ""));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Jsonb value(JsonParser parser) throws IOException {
        return switch (parser.currentToken()) {
            case START_OBJECT -> object(parser);
            case START_ARRAY -> array(parser);
            case VALUE_STRING -> new Jsonb.JsonString(string(parser));
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT ->
                    new Jsonb.JsonNumber(NumberText.parseNumeric(Bytes.of(parser.getText())));
            case VALUE_TRUE, VALUE_FALSE -> new Jsonb.JsonBoolean(parser.getBooleanValue());
            default -> new Jsonb.JsonNull();
        };
    }

    private static Jsonb object(JsonParser parser) throws IOException {
        NavigableMap<Bytes, Jsonb> fields = Jsonb.JsonObject.newFields();
        while (parser.nextToken() != JsonToken.END_OBJECT) {
            Bytes key = string(parser);
            parser.nextToken();
            fields.put(key, value(parser));
        }
        return new Jsonb.JsonObject(fields);
    }

    private static Jsonb array(JsonParser parser) throws IOException {
        List<Jsonb> elements = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            elements.add(value(parser));
        }
        return new Jsonb.JsonArray(elements);
    }

    private static Bytes string(JsonParser parser) throws IOException {
        String text = parser.getText();
        for (int i = 0; i < text.length(); i += Character.charCount(text.codePointAt(i))) {
            int codePoint = text.codePointAt(i);
            if (codePoint == 0) {
                throw SqlError.of(
                                SqlState.UNTRANSLATABLE_CHARACTER,
                                "unsupported Unicode escape sequence")
                        .detail("\\u0000 cannot be converted to text.");
            }
            if (codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE) {
                throw invalid("Unicode surrogates must come in pairs.");
            }
        }
        return Bytes.of(text);
    }

    private static SqlError malformed(Bytes text, String otherwise) {
        return invalid(JsonFault.in(text).orElse(otherwise + "."));
    }

    private static SqlError invalid(String detail) {
        return SqlError.of(
                        SqlState.INVALID_TEXT_REPRESENTATION, "invalid input syntax for type json")
                .detail("%s", detail);
    }
}
