package io.coppice.engine.types;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.coppice.engine.error.SqlError;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

/// The readers that take short cuts over bytes agree with the JDK's.
class PlainTextTest {
    private final Random random = new Random(1);

    @Test
    void plainFloatsAreRoundedCorrectly() {
        for (int i = 0; i < 20_000; i++) {
            String text =
                    BigDecimal.valueOf(
                                    random.nextLong() >> random.nextInt(18, 64), random.nextInt(14))
                            .toPlainString();
            assertThat(NumberText.parsePlainFloat(Bytes.of(text)))
                    .isEqualTo(Double.parseDouble(text));
        }
        for (String text :
                new String[] {"", "-", ".", "1e3", "1.2.3", " 1", "0.1234567890123456"}) {
            assertThat(NumberText.parsePlainFloat(Bytes.of(text))).isNaN();
        }
    }

    @Test
    void nineteenDigitsAreReadOrRefused() {
        for (int i = 0; i < 2000; i++) {
            BigInteger value = new BigInteger(65, random).subtract(BigInteger.ONE.shiftLeft(64));
            byte[] text = value.toString().getBytes(UTF_8);
            Long read;
            try {
                read = NumberText.parseInteger(TypeKind.INT8, text, 0, text.length);
            } catch (SqlError _) {
                read = null;
            }
            assertThat(read)
                    .isEqualTo(value.bitLength() < Long.SIZE ? (Long) value.longValue() : null);
        }
    }

    @Test
    void textIsValidIfItSurvivesDecoding() {
        String[] pieces = {"a", "plain ascii", "é", "мир", "語", "🌳"};
        for (int i = 0; i < 20_000; i++) {
            StringBuilder text = new StringBuilder("x");
            random.ints(random.nextInt(6), 0, pieces.length)
                    .forEach(piece -> text.append(pieces[piece]));
            byte[] bytes = text.toString().getBytes(UTF_8);
            assertThat(Utf8.characterCount(Bytes.of(bytes)))
                    .isEqualTo(text.codePointCount(0, text.length()));
            bytes[random.nextInt(bytes.length)] = (byte) random.nextInt(256);
            String decoded = new String(bytes, UTF_8);

            assertThat(isValid(bytes))
                    .isEqualTo(
                            decoded.indexOf(0) < 0
                                    && Arrays.equals(decoded.getBytes(UTF_8), bytes));
        }
    }

    private static boolean isValid(byte[] bytes) {
        try {
            Utf8.validate(Bytes.of(bytes));
            return true;
        } catch (SqlError _) {
            return false;
        }
    }
}
