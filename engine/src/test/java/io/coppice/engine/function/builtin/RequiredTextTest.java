package io.coppice.engine.function.builtin;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class RequiredTextTest {
    @Test
    void findsTheLongestPlainRun() {
        assertEquals("error", RequiredText.of("^\\d+ .*errors? [a-f]{2}(x|y)$").strip());
        assertEquals("", RequiredText.of("error|warning"));
    }

    @Property(seed = "1", tries = 5000)
    void everyMatchContainsIt(@ForAll("sources") String source, @ForAll("texts") String text) {
        Pattern pattern;
        try {
            pattern = Pattern.compile(source);
        } catch (PatternSyntaxException _) {
            return;
        }
        assertTrue(text.contains(RequiredText.of(source)) || !pattern.matcher(text).find());
    }

    @Provide
    Arbitrary<String> sources() {
        return Arbitraries.of(
                        "a", "b", "ab", "1", ",", ".", "*", "?", "+", "{0,1}", "|", "(", ")", "[",
                        "]", "^", "\\", "\\d", "(?i)")
                .list()
                .ofMaxSize(6)
                .map(pieces -> String.join("", pieces));
    }

    @Provide
    Arbitrary<String> texts() {
        return Arbitraries.strings().withChars("abA1,").ofMaxLength(4);
    }
}
