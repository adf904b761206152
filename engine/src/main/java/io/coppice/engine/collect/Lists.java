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
        List<R> changed = new ArrayList<>(list.size());
        for (T element : list) {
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
        List<T> kept = new ArrayList<>(list.size());
        for (T element : list) {
            if (test.test(element)) {
                kept.add(element);
            }
        }
        return kept;
    }

    public static <T> boolean any(List<? extends T> list, Predicate<? super T> test) {
        for (int i = 0; i < list.size(); i++) {
            if (test.test(list.get(i))) {
                return true;
            }
        }
        return false;
    }

    /// The elements that are of a kind.
    public static <T> List<T> only(List<?> list, Class<T> kind) {
        List<T> kept = new ArrayList<>();
        for (int i = 0; i < list.size(); i++) {
            if (kind.isInstance(list.get(i))) {
                kept.add(kind.cast(list.get(i)));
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
}
