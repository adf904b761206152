package io.coppice.engine.serial;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.module.SimpleModule;
import io.coppice.engine.vector.Batch;
import java.io.IOException;

/// Serializes a batch as its types and its packed values.
final class ValueModule extends SimpleModule {
    private static final long serialVersionUID = 1;

    ValueModule() {
        addSerializer(
                Batch.class,
                new JsonSerializer<>() {
                    @Override
                    public void serialize(
                            Batch batch, JsonGenerator out, SerializerProvider provider)
                            throws IOException {
                        provider.defaultSerializeValue(PackedBatch.of(batch), out);
                    }
                });
        addDeserializer(
                Batch.class,
                new JsonDeserializer<>() {
                    @Override
                    public Batch deserialize(JsonParser in, DeserializationContext context)
                            throws IOException {
                        return context.readValue(in, PackedBatch.class).unpack();
                    }
                });
    }
}
