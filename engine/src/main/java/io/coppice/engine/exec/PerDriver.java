package io.coppice.engine.exec;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// One object for each thread of a pipeline, made when that thread first needs it.
public final class PerDriver<T> {
    private final List<@Nullable T> made;
    private final IntFunction<T> factory;

    public PerDriver(int drivers, IntFunction<T> factory) {
        this.factory = factory;
        made = new ArrayList<>(Collections.<@Nullable T>nCopies(drivers, null));
    }

    public T get(int driver) {
        T item = made.get(driver);
        if (item == null) {
            item = factory.apply(driver);
            made.set(driver, item);
        }
        return item;
    }

    /// Those that were made. Call once the threads have ended.
    public List<T> all() {
        return made.stream().<T>flatMap(Stream::ofNullable).toList();
    }
}
