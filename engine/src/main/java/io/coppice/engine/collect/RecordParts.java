package io.coppice.engine.collect;

import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// Takes records apart, for the walks over a whole tree that must not overlook a component which is added later.
public final class RecordParts {
    private final ClassValue<Method[]> accessors;

    public RecordParts(Predicate<RecordComponent> wanted) {
        accessors =
                new ClassValue<>() {
                    @Override
                    protected Method[] computeValue(Class<?> type) {
                        return Arrays.stream(type.getRecordComponents())
                                .filter(wanted)
                                .map(RecordComponent::getAccessor)
                                .peek(accessor -> accessor.setAccessible(true))
                                .toArray(Method[]::new);
                    }
                };
    }

    public @Nullable Object[] of(Record whole) {
        Method[] methods = accessors.get(whole.getClass());
        @Nullable Object[] parts = new Object[methods.length];
        try {
            for (int i = 0; i < methods.length; i++) {
                parts[i] = methods[i].invoke(whole);
            }
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("cannot read " + whole.getClass(), e);
        }
        return parts;
    }
}
