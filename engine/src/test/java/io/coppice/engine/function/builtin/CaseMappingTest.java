package io.coppice.engine.function.builtin;

import static org.assertj.core.api.Assertions.assertThat;

import io.coppice.engine.like.LikePattern;
import io.coppice.engine.types.Bytes;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.Test;

class CaseMappingTest {
    /// With the letters whose cases differ in length.
    private static final int[] LETTERS =
            "aAzZ@[`{kK\u212AiIİıрРмМßẞåÅ\u212BⱥȺσςΣǆǅǄ語ａＡ𐐀𐐨".codePoints().toArray();

    private final Random random = new Random(1);

    @Test
    void bytesChangeCaseAsCharactersDo() {
        for (int i = 0; i < 20_000; i++) {
            String text = text(24);
            assertThat(CaseMapping.LOWER.apply(embedded(text)))
                    .isEqualTo(mapped(text, Character::toLowerCase));
            assertThat(CaseMapping.UPPER.apply(embedded(text)))
                    .isEqualTo(mapped(text, Character::toUpperCase));
        }
    }

    @Test
    void ilikeIsLikeInLowerCase() {
        int matches = 0;
        for (int i = 0; i < 2000; i++) {
            int first = random.nextInt(LETTERS.length - 4);
            String pattern =
                    (i % 4 > 0 ? "%" : "")
                            + near(first, 3)
                            + (i % 3 == 0 ? "_" + near(first, 2) : "")
                            + (i % 5 > 0 ? "%" : "");
            CaselessPattern fast = new CaselessPattern(Bytes.of(pattern));
            LikePattern plain = new LikePattern(mapped(pattern, Character::toLowerCase));
            for (int j = 0; j < 50; j++) {
                String text = near(first, 14);
                Bytes lower = mapped(text, Character::toLowerCase);
                boolean expected = plain.matches(lower.array(), 0, lower.length());
                matches += expected ? 1 : 0;
                assertThat(fast.matches(embedded(text)))
                        .as("%s ILIKE %s", text, pattern)
                        .isEqualTo(expected);
            }
        }
        assertThat(matches).isGreaterThan(10_000);
    }

    private String text(int longest) {
        return letters(longest, 0, random.nextBoolean() ? 9 : LETTERS.length);
    }

    private String near(int first, int longest) {
        return letters(longest, first, first + 5);
    }

    private String letters(int longest, int from, int to) {
        int[] chosen =
                random.ints(random.nextInt(longest + 1), from, to).map(i -> LETTERS[i]).toArray();
        return new String(chosen, 0, chosen.length);
    }

    /// Among other bytes, as in a vector.
    private Bytes embedded(String text) {
        String before = text(4);
        int start = Bytes.of(before).length();
        return new Bytes(
                Bytes.of(before + text + text(9)).array(), start, start + Bytes.of(text).length());
    }

    private static Bytes mapped(String text, IntUnaryOperator mapping) {
        int[] characters = text.codePoints().map(mapping).toArray();
        return Bytes.of(new String(characters, 0, characters.length));
    }
}
