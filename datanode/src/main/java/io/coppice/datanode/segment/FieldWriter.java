package io.coppice.datanode.segment;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.types.Jsonb;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.JsonFieldReader;
import io.coppice.engine.vector.Vector;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/// Gives a field that many documents of a `jsonb` column have columns of its own, so that it is
/// summarized and read without its documents.
final class FieldWriter {
    private static final int MAX_FIELDS = 32;
    private static final int MAX_DEPTH = 4;
    private static final int SAMPLE_ROWS = 256;
    private static final int RAREST_SHARE = 8;

    private final List<String> path;
    private final ColumnWriter text;
    private final ColumnWriter numbers;

    private FieldWriter(BlockFile file, List<String> path) {
        this.path = path;
        text = new ColumnWriter(file, Footer.NO_COLUMN_ID, SqlType.TEXT, null);
        numbers = new ColumnWriter(file, Footer.NO_COLUMN_ID, SqlType.NUMERIC, null);
    }

    /// Writers for the scalar fields that at least an eighth of a sample of these documents have, the commonest first.
    static List<FieldWriter> forCommonFields(BlockFile file, Vector documents, int count) {
        Map<List<String>, Integer> occurrences = new LinkedHashMap<>();
        int sampled = 0;
        for (int row = 0; row < count; row += Math.ceilDiv(count, SAMPLE_ROWS)) {
            if (documents.get(row) instanceof Jsonb document) {
                sampled++;
                countFields(document, List.of(), occurrences);
            }
        }
        int least = Math.ceilDiv(sampled, RAREST_SHARE);
        return occurrences.entrySet().stream()
                .filter(field -> field.getValue() >= least)
                .sorted(Map.Entry.<List<String>, Integer>comparingByValue().reversed())
                .limit(MAX_FIELDS)
                .map(field -> new FieldWriter(file, field.getKey()))
                .toList();
    }

    static void writeChunk(List<FieldWriter> fields, Vector documents, int count) {
        List<List<String>> paths = Lists.map(fields, field -> field.path);
        int[][] starts = JsonFieldReader.locate(paths, documents, count);
        for (int i = 0; i < fields.size(); i++) {
            JsonFieldReader reader = new JsonFieldReader(paths.get(i));
            fields.get(i)
                    .text
                    .writeChunk(reader.textsAndNumbers(documents, count, starts[i]), count);
            fields.get(i).numbers.writeChunk(reader.numbers(count), count);
        }
    }

    void close() {
        text.close();
        numbers.close();
    }

    Footer.Field finish() {
        return new Footer.Field(path, text.finish(), numbers.finish());
    }

    private static void countFields(
            Jsonb value, List<String> path, Map<List<String>, Integer> occurrences) {
        if (value instanceof Jsonb.JsonObject(var fields) && path.size() < MAX_DEPTH) {
            fields.forEach(
                    (key, member) -> {
                        List<String> memberPath =
                                Stream.concat(path.stream(), Stream.of(key.toString())).toList();
                        countFields(member, memberPath, occurrences);
                    });
        } else if (!path.isEmpty()
                && !(value instanceof Jsonb.JsonObject || value instanceof Jsonb.JsonArray)) {
            occurrences.merge(path, 1, Integer::sum);
        }
    }
}
