package io.coppice.engine.serial;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.module.SimpleModule;
import io.coppice.engine.stored.Stored;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.vector.Batch;
import io.coppice.engine.vector.BatchCodec;
import java.io.IOException;
import java.util.List;

/// Serializes a batch as its types and its packed values.
final class ValueModule extends SimpleModule {
    private static final long serialVersionUID = 1;

    @Stored(fields = "types values")
    private record PackedBatch(List<SqlType> types, byte[] values) {}

    ValueModule() {
        addSerializer(
                Batch.class,
                new JsonSerializer<>() {
                    @Override
                    public void serialize(
                            Batch batch, JsonGenerator out, SerializerProvider provider)
                            throws IOException {
                        provider.defaultSerializeValue(
                                new PackedBatch(batch.types(), BatchCodec.encode(batch)), out);
                    }
                });
        addDeserializer(
                Batch.class,
                new JsonDeserializer<>() {
                    @Override
                    public Batch deserialize(JsonParser in, DeserializationContext context)
                            throws IOException {
                        PackedBatch packed = context.readValue(in, PackedBatch.class);
                        return BatchCodec.decode(packed.types(), packed.values());
                    }
                });
    }
}
