package io.coppice.engine.types;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// A value of `hstore`: texts by their keys.
///
/// @param pairs with shorter keys first, and each key once
public record Hstore(List<Pair> pairs) implements Comparable<Hstore> {
    public record Pair(Bytes key, @Nullable Bytes value) {}

    private static final Comparator<Pair> BY_KEY =
            Comparator.comparingInt((Pair pair) -> pair.key().length()).thenComparing(Pair::key);

    /// Of pairs with one key, the first counts.
    public static Hstore of(List<Pair> given) {
        List<Pair> kept = new ArrayList<>();
        for (Pair pair : given.stream().sorted(BY_KEY).toList()) {
            if (kept.isEmpty() || !kept.getLast().key().equals(pair.key())) {
                // The bytes may be those of a batch, which is reused.
                Bytes value = pair.value() == null ? null : Bytes.of(pair.value().toArray());
                kept.add(new Pair(Bytes.of(pair.key().toArray()), value));
            }
        }
        return new Hstore(List.copyOf(kept));
    }

    public @Nullable Pair find(Bytes key) {
        int place = Collections.binarySearch(pairs, new Pair(key, null), BY_KEY);
        return place < 0 ? null : pairs.get(place);
    }

    public @Nullable Bytes get(Bytes key) {
        Pair pair = find(key);
        return pair == null ? null : pair.value();
    }

    /// PostgreSQL's order: by all the texts run together, then by where each ends.
    void writeKey(KeyBuilder key) {
        ByteArrayOutputStream texts = new ByteArrayOutputStream();
        List<Long> ends = new ArrayList<>();
        for (Pair pair : pairs) {
            for (Bytes text : Arrays.asList(pair.key(), pair.value())) {
                if (text != null) {
                    texts.writeBytes(text.toArray());
                }
                ends.add(2L * texts.size() + (text == null ? 1 : 0));
            }
        }
        key.putString(Bytes.of(texts.toByteArray()));
        key.putLong(pairs.size());
        ends.forEach(key::putLong);
    }

    @Override
    public int compareTo(Hstore other) {
        return Arrays.compareUnsigned(key(), other.key());
    }

    private byte[] key() {
        KeyBuilder key = new KeyBuilder();
        writeKey(key);
        return key.toArray();
    }

    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(", ");
        pairs.forEach(pair -> text.add(quoted(pair.key()) + "=>" + quoted(pair.value())));
        return text.toString();
    }

    /// @param values writes one that is not null
    public String toJson(UnaryOperator<String> values) {
        StringJoiner json = new StringJoiner(", ", "{", "}");
        for (Pair pair : pairs) {
            String value = pair.value() == null ? "null" : values.apply(pair.value().toString());
            json.add(JsonWriter.quote(pair.key().toString()) + ": " + value);
        }
        return json.toString();
    }

    private static String quoted(@Nullable Bytes text) {
        return text == null
                ? "NULL"
                : '"' + text.toString().replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }
}
