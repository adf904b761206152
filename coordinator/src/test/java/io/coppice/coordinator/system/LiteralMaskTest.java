package io.coppice.coordinator.system;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class LiteralMaskTest {
    @Test
    void stringsAndNumbersAreHidden() {
        assertThat(LiteralMask.apply("1, -2.50, 3., 'it''s 4', '', '''', x=5", "?"))
                .isEqualTo("?, -?, ?, ?, ?, ?, x=?");
    }

    @Test
    void namesParametersAndAStringWithoutAnEndAreKept() {
        String text = "SELECT t1.c_2, \"3\", $45 -- it's";
        assertThat(LiteralMask.apply(text, "?")).isEqualTo(text);
    }
}
