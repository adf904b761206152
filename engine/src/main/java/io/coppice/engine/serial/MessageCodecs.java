package io.coppice.engine.serial;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.coppice.engine.plan.Expr;
import io.coppice.engine.stack.DeepStack;
import io.coppice.engine.types.SqlType;
import io.coppice.engine.types.StoredType;
import io.coppice.engine.vector.Batch;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Turns the records that nodes send each other into bytes and back.
///
/// Only a node of the same release reads them, so components go by position and constants by number. One with
/// `@JsonIgnore` stays behind. A type that has no codec here is written by [Serial].
public final class MessageCodecs {
    private static final int FIRST_BYTES = 256;
    private static final Map<Class<?>, MessageCodec> PLAIN =
            Map.of(
                    byte[].class,
                            codec(
                                    byte[].class,
                                    (value, out) -> out.putBytes(value),
                                    MessageBuffer::getBytes),
                    Long.class,
                            codec(
                                    Long.class,
                                    (value, out) -> out.putLong(value),
                                    MessageBuffer::getLong),
                    Integer.class,
                            codec(
                                    Integer.class,
                                    (value, out) -> out.putLong(value),
                                    in -> (int) in.getLong()),
                    Boolean.class,
                            codec(
                                    Boolean.class,
                                    (value, out) -> out.putLong(value ? 1 : 0),
                                    in -> in.getLong() != 0));

    /// Guarded by itself. A record's codec is here before those of its components, which may lead back to it.
    private static final Map<Type, MessageCodec> KNOWN = new HashMap<>();

    private static final ClassValue<MessageCodec> READY =
            new ClassValue<>() {
                @Override
                protected MessageCodec computeValue(Class<?> type) {
                    // A failure midway would leave a codec without its parts.
                    return DeepStack.call(
                            () -> {
                                synchronized (KNOWN) {
                                    return codecOf(type);
                                }
                            });
                }
            };

    private record PackedConstant(SqlType type, byte @Nullable [] binary) {}

    private MessageCodecs() {}

    /// @param type as which it will be read
    public static byte[] write(Object message, Class<?> type) {
        return withRoom(
                () -> {
                    MessageBuffer out = new MessageBuffer(new byte[FIRST_BYTES]);
                    READY.get(type).write(message, out);
                    return out.written();
                });
    }

    public static <T> T read(byte[] bytes, Class<T> type) {
        return withRoom(() -> type.cast(READY.get(type).read(new MessageBuffer(bytes))));
    }

    /// A constant, such as a JSON document, has a depth of its own that no buffer counts.
    private static <T> T withRoom(Supplier<T> conversion) {
        try {
            return conversion.get();
        } catch (StackOverflowError _) {
            return DeepStack.call(conversion);
        }
    }

    static MessageCodec readyFor(Class<?> type) {
        return READY.get(type);
    }

    private static MessageCodec codecOf(Type type) {
        MessageCodec codec = KNOWN.get(type);
        if (codec == null) {
            codec =
                    switch (type) {
                        case Class<?> plain -> make(plain);
                        case ParameterizedType generic -> make(generic);
                        default -> bySerial(type);
                    };
            KNOWN.put(type, codec);
        }
        return codec;
    }

    private static MessageCodec make(Class<?> type) {
        MessageCodec special = ofValue(type);
        if (special != null) {
            return special;
        }
        if (type.isEnum()) {
            List<?> constants = List.of(type.getEnumConstants());
            return codec(
                    Object.class,
                    (value, out) -> out.putLong(constants.indexOf(value)),
                    in -> constants.get((int) in.getLong()));
        }
        if (type.isRecord()) {
            return ofRecord(type);
        }
        return type.isInterface() && type.isSealed() ? new SealedCodec(type) : bySerial(type);
    }

    private static @Nullable MessageCodec ofValue(Class<?> type) {
        if (type == String.class) {
            return codec(
                    String.class,
                    (text, out) -> out.putBytes(text.getBytes(UTF_8)),
                    in -> new String(in.getBytes(), UTF_8));
        }
        if (type == UUID.class) {
            return codec(
                    UUID.class,
                    (id, out) -> {
                        out.putLong(id.getMostSignificantBits());
                        out.putLong(id.getLeastSignificantBits());
                    },
                    in -> new UUID(in.getLong(), in.getLong()));
        }
        return PLAIN.containsKey(type) ? PLAIN.get(type) : ofSqlValue(type);
    }

    private static @Nullable MessageCodec ofSqlValue(Class<?> type) {
        if (SqlType.class.isAssignableFrom(type)) {
            return as(StoredType.class, SqlType.class, StoredType::of, StoredType::type);
        }
        if (type == Batch.class) {
            return as(PackedBatch.class, Batch.class, PackedBatch::of, PackedBatch::unpack);
        }
        return type == Expr.Constant.class
                ? as(
                        PackedConstant.class,
                        Expr.Constant.class,
                        constant -> new PackedConstant(constant.type(), constant.binary()),
                        packed -> Expr.Constant.decode(packed.type(), packed.binary()))
                : null;
    }

    private static MessageCodec ofRecord(Class<?> type) {
        RecordComponent[] components = type.getRecordComponents();
        MessageCodec[] parts = new MessageCodec[components.length];
        MessageCodec codec = RecordCodecs.generate(type, parts);
        KNOWN.put(type, codec);
        for (int i = 0; i < parts.length; i++) {
            if (RecordCodecs.needsCodec(components[i])) {
                parts[i] = codecOf(components[i].getGenericType());
            }
        }
        return codec;
    }

    private static MessageCodec make(ParameterizedType type) {
        Type[] arguments = type.getActualTypeArguments();
        if (type.getRawType() == List.class) {
            return ofList(codecOf(arguments[0]));
        }
        return type.getRawType() == Map.class
                ? ofMap(codecOf(arguments[0]), codecOf(arguments[1]))
                : bySerial(type);
    }

    private static MessageCodec ofList(MessageCodec items) {
        return codec(
                List.class,
                (list, out) -> {
                    Object[] all = list.toArray();
                    out.putLong(all.length);
                    for (Object item : all) {
                        items.writeNullable(item, out);
                    }
                },
                in -> {
                    int count = in.getCount();
                    List<@Nullable Object> list = new ArrayList<>(count);
                    while (list.size() < count) {
                        list.add(items.readNullable(in));
                    }
                    return list;
                });
    }

    /// Each entry is announced, since another thread may change the size.
    private static MessageCodec ofMap(MessageCodec keys, MessageCodec values) {
        return codec(
                Map.class,
                (map, out) -> {
                    for (Map.Entry<?, ?> entry : ((Map<?, ?>) map).entrySet()) {
                        keys.writeNullable(requireNonNull(entry.getKey()), out);
                        values.writeNullable(entry.getValue(), out);
                    }
                    out.putPresence(null);
                },
                in -> {
                    Map<Object, @Nullable Object> map = new LinkedHashMap<>();
                    for (Object key; (key = keys.readNullable(in)) != null; ) {
                        map.put(key, values.readNullable(in));
                    }
                    return map;
                });
    }

    private static MessageCodec bySerial(Type type) {
        return as(
                byte[].class,
                Object.class,
                value -> Serial.writeAs(value, type),
                bytes -> Serial.readAs(bytes, type));
    }

    /// Sends a value in another form.
    private static <F, T> MessageCodec as(
            Class<F> form, Class<T> type, Function<T, F> pack, Function<F, T> unpack) {
        MessageCodec packed = codecOf(form);
        return codec(
                type,
                (value, out) -> packed.write(pack.apply(value), out),
                in -> unpack.apply(form.cast(packed.read(in))));
    }

    private static <T> MessageCodec codec(
            Class<T> type,
            BiConsumer<T, MessageBuffer> writer,
            Function<MessageBuffer, Object> reader) {
        return new MessageCodec() {
            @Override
            public void write(Object value, MessageBuffer out) {
                writer.accept(type.cast(value), out);
            }

            @Override
            public Object read(MessageBuffer in) {
                return reader.apply(in);
            }
        };
    }
}
