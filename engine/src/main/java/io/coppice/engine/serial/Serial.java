package io.coppice.engine.serial;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.util.JsonRecyclerPools;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.dataformat.cbor.CBORFactory;
import com.fasterxml.jackson.dataformat.cbor.databind.CBORMapper;
import io.coppice.engine.stack.DeepStack;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Type;
import org.jspecify.annotations.Nullable;

/// Turns records into CBOR and back.
///
/// Components go by name, so one can be added later: old bytes give it null, zero or false. A member
/// of a sealed interface has a tag. A stored record takes both from its [Stored]. A [Batch] and an `Expr.Constant` may appear anywhere.
public final class Serial {
    /// So many levels fit on any thread's stack, with room to spare.
    private static final int USUAL_DEPTH = 300;

    private static final ObjectMapper USUAL = mapper(USUAL_DEPTH);
    private static final ObjectMapper DEEP = mapper(Integer.MAX_VALUE);

    private interface Conversion<T> {
        T with(ObjectMapper mapper) throws IOException;
    }

    private Serial() {}

    private static ObjectMapper mapper(int maxDepth) {
        return CBORMapper.builder(factory(maxDepth))
                .annotationIntrospector(new RecordNames())
                .addModule(new ValueModule())
                .visibility(PropertyAccessor.IS_GETTER, JsonAutoDetect.Visibility.NONE)
                .defaultPropertyInclusion(
                        JsonInclude.Value.construct(
                                JsonInclude.Include.NON_NULL, JsonInclude.Include.ALWAYS))
                .disable(SerializationFeature.FAIL_ON_EMPTY_BEANS)
                .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                .build();
    }

    /// Input is bounded where it enters the system. A limit on size here would refuse, on its way to
    /// another node or back from a log, what has been accepted already.
    private static CBORFactory factory(int maxDepth) {
        StreamReadConstraints reading =
                StreamReadConstraints.builder()
                        .maxStringLength(Integer.MAX_VALUE)
                        .maxNameLength(Integer.MAX_VALUE)
                        .maxNestingDepth(maxDepth)
                        .build();
        StreamWriteConstraints writing =
                StreamWriteConstraints.builder().maxNestingDepth(maxDepth).build();
        // The default keeps buffers by thread, and most messages have a virtual thread of their
        // own.
        return CBORFactory.builder()
                .recyclerPool(JsonRecyclerPools.sharedBoundedPool())
                .streamReadConstraints(reading)
                .streamWriteConstraints(writing)
                .build();
    }

    public static byte[] write(Object value) {
        return convert(mapper -> mapper.writeValueAsBytes(value));
    }

    public static <T> T read(byte[] bytes, Class<T> type) {
        return convert(mapper -> mapper.readValue(bytes, type));
    }

    static byte[] writeAs(Object value, Type type) {
        return convert(
                mapper -> mapper.writerFor(mapper.constructType(type)).writeValueAsBytes(value));
    }

    static Object readAs(byte[] bytes, Type type) {
        return convert(mapper -> mapper.readValue(bytes, mapper.constructType(type)));
    }

    private static <T> T convert(Conversion<T> conversion) {
        try {
            return conversion.with(USUAL);
        } catch (IOException e) {
            if (!isTooDeep(e)) {
                throw new UncheckedIOException(e);
            }
        } catch (StackOverflowError _) {
            // A constant, such as a JSON document, has a depth of its own that no mapper counts.
        }
        return DeepStack.call(
                () -> {
                    try {
                        return conversion.with(DEEP);
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                });
    }

    private static boolean isTooDeep(@Nullable Throwable failure) {
        return failure instanceof StreamConstraintsException
                || failure instanceof StackOverflowError
                || (failure != null && isTooDeep(failure.getCause()));
    }
}
