package io.coppice.engine.serial;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.dataformat.cbor.CBORFactory;
import com.fasterxml.jackson.dataformat.cbor.databind.CBORMapper;
import java.io.IOException;
import java.io.UncheckedIOException;

/// Turns records into CBOR and back.
///
/// Components go by name, so one can be added later: old bytes give it null, zero or false. A member
/// of a sealed interface has a tag. A message takes both from its Java names, and a stored record
/// from its [Stored]. A [Batch] and an `Expr.Constant` may appear anywhere.
public final class Serial {
    private static final ObjectMapper MAPPER =
            CBORMapper.builder(unlimitedFactory())
                    .annotationIntrospector(new RecordNames())
                    .addModule(new ValueModule())
                    .visibility(PropertyAccessor.IS_GETTER, JsonAutoDetect.Visibility.NONE)
                    .defaultPropertyInclusion(
                            JsonInclude.Value.construct(
                                    JsonInclude.Include.NON_NULL, JsonInclude.Include.ALWAYS))
                    .disable(SerializationFeature.FAIL_ON_EMPTY_BEANS)
                    .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                    .build();

    private Serial() {}

    /// Input is bounded where it enters the system. A second limit here would refuse, on its way to
    /// another node or back from a log, what has been accepted already.
    private static CBORFactory unlimitedFactory() {
        StreamReadConstraints reading =
                StreamReadConstraints.builder()
                        .maxStringLength(Integer.MAX_VALUE)
                        .maxNameLength(Integer.MAX_VALUE)
                        .maxNestingDepth(Integer.MAX_VALUE)
                        .build();
        StreamWriteConstraints writing =
                StreamWriteConstraints.builder().maxNestingDepth(Integer.MAX_VALUE).build();
        return CBORFactory.builder()
                .streamReadConstraints(reading)
                .streamWriteConstraints(writing)
                .build();
    }

    public static byte[] write(Object value) {
        try {
            return MAPPER.writeValueAsBytes(value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static <T> T read(byte[] bytes, Class<T> type) {
        try {
            return MAPPER.readValue(bytes, type);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
