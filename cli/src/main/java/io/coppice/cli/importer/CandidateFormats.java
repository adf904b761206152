package io.coppice.cli.importer;

import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/// The conventions under which all of a column's values so far can be read.
///
/// @param <C> a convention, such as an order of day and month
final class CandidateFormats<C extends Enum<C>> {
    /// A value as the file has it.
    record Sample(long line, String text) {}

    private final BiFunction<String, C, @Nullable String> reader;
    private final List<C> all;
    private final Set<C> possible;

    /// For each pair of conventions, the first value that they read differently.
    private final Map<Set<C>, Sample> disagreements = new LinkedHashMap<>();

    private boolean unreadable;
    private @Nullable Sample contrary;

    CandidateFormats(List<C> conventions, BiFunction<String, C, @Nullable String> reader) {
        this.reader = reader;
        all = conventions;
        possible = EnumSet.copyOf(conventions);
    }

    /// Returns one reading of the value, if it has any.
    @Nullable String add(long line, String text) {
        Sample sample = new Sample(line, text);
        Map<C, String> values = new LinkedHashMap<>();
        possible.forEach(
                convention ->
                        values.computeIfAbsent(convention, _ -> reader.apply(text, convention)));
        if (values.isEmpty()) {
            if (all.stream().allMatch(convention -> reader.apply(text, convention) == null)) {
                unreadable = true;
            } else if (contrary == null) {
                contrary = sample;
            }
            return null;
        }
        possible.retainAll(values.keySet());
        values.forEach(
                (one, value) ->
                        values.forEach(
                                (other, otherValue) -> {
                                    if (!value.equals(otherValue)) {
                                        disagreements.putIfAbsent(Set.of(one, other), sample);
                                    }
                                }));
        return values.values().iterator().next();
    }

    Set<C> possible() {
        return possible;
    }

    boolean hasUnreadable() {
        return unreadable;
    }

    /// The first value that follows another convention than those before it.
    Optional<Sample> contrary() {
        return Optional.ofNullable(contrary);
    }

    /// A value that the conventions still possible read differently, if there is one.
    Optional<Sample> doubtful() {
        return disagreements.entrySet().stream()
                .filter(pair -> possible.containsAll(pair.getKey()))
                .map(Map.Entry::getValue)
                .findFirst();
    }

    /// Keeps to what the rest of the file does, if this column can.
    void prefer(Set<C> conventions) {
        if (!Collections.disjoint(possible, conventions)) {
            possible.retainAll(conventions);
        }
    }

    /// A value that cannot be read stays as it is, for the server to judge.
    String read(String text) {
        return Objects.requireNonNullElse(reader.apply(text, possible.iterator().next()), text);
    }
}
