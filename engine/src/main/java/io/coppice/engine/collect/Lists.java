package io.coppice.engine.collect;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;

/// Small list operations that plans are full of. On the path of every statement they stand in for
/// streams, which cost several times as much on a list of one or two, and far more to compile.
public final class Lists {
    private Lists() {}

    public static <T> List<T> concat(
            Collection<? extends T> first, Collection<? extends T> second) {
        List<T> all = new ArrayList<>(first.size() + second.size());
        all.addAll(first);
        all.addAll(second);
        return all;
    }

    public static <T> List<T> append(Collection<? extends T> list, T last) {
        return concat(list, List.of(last));
    }

    public static <T, R> List<R> map(
            Collection<? extends T> list, Function<? super T, ? extends R> change) {
        T[] elements = elementsOf(list);
        List<R> changed = new ArrayList<>(elements.length);
        for (T element : elements) {
            changed.add(change.apply(element));
        }
        return changed;
    }

    public static <T> List<T> generate(int count, IntFunction<? extends T> element) {
        List<T> list = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            list.add(element.apply(i));
        }
        return list;
    }

    public static <T> List<T> filter(Collection<? extends T> list, Predicate<? super T> test) {
        T[] elements = elementsOf(list);
        List<T> kept = new ArrayList<>(elements.length);
        for (T element : elements) {
            if (test.test(element)) {
                kept.add(element);
            }
        }
        return kept;
    }

    public static <T> boolean any(Collection<? extends T> list, Predicate<? super T> test) {
        for (T element : Lists.<T>elementsOf(list)) {
            if (test.test(element)) {
                return true;
            }
        }
        return false;
    }

    /// The elements that are of a kind.
    public static <T> List<T> only(Collection<?> list, Class<T> kind) {
        List<T> kept = new ArrayList<>();
        for (Object element : list.toArray()) {
            if (kind.isInstance(element)) {
                kept.add(kind.cast(element));
            }
        }
        return kept;
    }

    /// The integers from `start` up to but not including `end`.
    public static List<Integer> range(int start, int end) {
        return generate(end - start, i -> start + i);
    }

    /// The index of `element`, which is added first if it is missing.
    public static <T> int intern(List<T> list, T element) {
        int index = list.indexOf(element);
        if (index < 0) {
            list.add(element);
        }
        return index < 0 ? list.size() - 1 : index;
    }

    public static <T> List<T> except(Collection<? extends T> list, Collection<? extends T> others) {
        Set<T> unwanted = new HashSet<>(others);
        return filter(list, element -> !unwanted.contains(element));
    }

    /// Collections of every class come here, so an iterator would cost two slow calls an element.
    @SuppressWarnings("unchecked") // The array never leaves this class.
    private static <T> T[] elementsOf(Collection<? extends T> list) {
        return (T[]) list.toArray();
    }
}
