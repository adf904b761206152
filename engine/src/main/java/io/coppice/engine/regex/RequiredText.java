package io.coppice.engine.regex;

import io.coppice.engine.collect.Lists;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/// What a text must contain, in some case, for a regular expression to be found in it.
public sealed interface RequiredText {
    record Fragment(String text) implements RequiredText {}

    record AllOf(List<RequiredText> parts) implements RequiredText {}

    record AnyOf(List<RequiredText> parts) implements RequiredText {}

    static RequiredText of(String source, boolean ignoresCase) {
        RegexOptions options = new RegexOptions();
        options.ignoresCase = ignoresCase;
        return of(new RegexParser(source, options).parse());
    }

    /// The longest fragment that it cannot do without, perhaps an empty one.
    default String longest() {
        return switch (this) {
            case Fragment(String text) -> text;
            case AllOf(var parts) ->
                    parts.stream()
                            .map(RequiredText::longest)
                            .max(Comparator.comparingInt(String::length))
                            .orElse("");
            case AnyOf _ -> "";
        };
    }

    static RequiredText of(RegexTree tree) {
        return switch (tree) {
            case RegexTree.Concatenation(var items) -> ofSequence(items);
            case RegexTree.Alternation(var branches) ->
                    new AnyOf(Lists.map(branches, RequiredText::of));
            case RegexTree.Capture capture -> of(capture.body());
            case RegexTree.Repetition repeated when repeated.min() > 0 -> of(repeated.body());
            default -> new AllOf(List.of());
        };
    }

    private static RequiredText ofSequence(List<RegexTree> items) {
        List<RequiredText> parts = new ArrayList<>();
        StringBuilder run = new StringBuilder();
        for (RegexTree item : items) {
            if (item instanceof RegexTree.OneOf(Literal literal) && literal.foldsAlike()) {
                run.appendCodePoint(literal.character());
            } else {
                parts.add(new Fragment(run.toString()));
                parts.add(of(item));
                run.setLength(0);
            }
        }
        parts.add(new Fragment(run.toString()));
        return new AllOf(parts);
    }
}
