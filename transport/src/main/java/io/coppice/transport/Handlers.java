package io.coppice.transport;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.serial.MessageCodecs;
import io.coppice.engine.serial.Serial;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// The requests that a node answers. Only these types are ever decoded from the network.
final class Handlers {
    private static final Logger LOG = LoggerFactory.getLogger(Handlers.class);

    private static final ClassValue<Class<?>> REPLY_TYPES =
            new ClassValue<>() {
                @Override
                protected Class<?> computeValue(Class<?> request) {
                    for (Type parent : request.getGenericInterfaces()) {
                        if (parent instanceof ParameterizedType generic
                                && Request.class.isAssignableFrom((Class<?>) generic.getRawType())
                                && generic.getActualTypeArguments()[0] instanceof Class<?> reply) {
                            return reply;
                        }
                    }
                    throw new IllegalArgumentException(
                            request + " does not name the type of its reply");
                }
            };

    private record Handler<Q>(Class<Q> type, Function<Q, ?> action) {
        Object answer(Object request) {
            return action.apply(type.cast(request));
        }
    }

    private final Map<String, Handler<?>> byName = new ConcurrentHashMap<>();
    private final Map<Class<?>, Handler<?>> byType = new ConcurrentHashMap<>();

    @SuppressWarnings("unchecked") // The class is read from the request's own declaration.
    static <R> Class<R> replyType(Request<R> request) {
        return (Class<R>) REPLY_TYPES.get(request.getClass());
    }

    <Q> void add(Class<Q> type, Function<Q, ?> action) {
        if (byName.putIfAbsent(type.getSimpleName(), new Handler<>(type, action)) != null) {
            throw new IllegalStateException("two handlers are named " + type.getSimpleName());
        }
        addDirect(type, action);
    }

    <Q> void addDirect(Class<Q> type, Function<Q, ?> action) {
        byType.put(type, new Handler<>(type, action));
    }

    @SuppressWarnings("unchecked") // Transport takes only handlers that give a request's reply.
    <R> R answer(Request<R> request) {
        Handler<?> handler = byType.get(request.getClass());
        if (handler == null) {
            throw notReady(request.getClass().getSimpleName());
        }
        return (R) handler.answer(request);
    }

    Frame answer(Frame request) {
        try {
            Handler<?> handler = named(request.name());
            Object reply = handler.answer(MessageCodecs.read(request.body(), handler.type()));
            return new Frame(
                    Frame.REPLY,
                    request.call(),
                    "",
                    MessageCodecs.write(reply, REPLY_TYPES.get(handler.type())));
        } catch (RuntimeException | Error e) {
            SqlError error = SqlError.from(e);
            if (error.state() == SqlState.INTERNAL_ERROR) {
                LOG.error("Request {} failed", request.name(), e);
            }
            return new Frame(Frame.FAILURE, request.call(), "", Serial.write(error.report()));
        }
    }

    private Handler<?> named(String name) {
        Handler<?> handler = byName.get(name);
        if (handler == null) {
            throw notReady(name);
        }
        return handler;
    }

    /// A node listens before all its parts have started, so an unknown request is worth a retry.
    private static SqlError notReady(String name) {
        return SqlError.of(
                SqlState.NODE_UNREACHABLE, "the node is not ready for %s requests", name);
    }
}
