package io.coppice.cli.console;

import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;

/// The arguments of `\watch`: `[[i=]SECONDS] [c=TIMES]`.
record Watch(Duration interval, long count) {
    private static final String SECONDS = "\\d{1,6}(\\.\\d*)?|\\.\\d+";

    static Watch parse(String arguments) throws IOException {
        Duration interval = Duration.ofSeconds(2);
        long count = Long.MAX_VALUE;
        for (String word : arguments.isEmpty() ? new String[0] : arguments.split("\\s+", -1)) {
            String value = word.substring(word.indexOf('=') + 1);
            if (word.matches("(c|count)=[1-9]\\d{0,8}")) {
                count = Long.parseLong(value);
            } else if (word.matches("(i=|interval=)?(" + SECONDS + ")")) {
                interval = Duration.ofMillis(new BigDecimal(value).movePointRight(3).longValue());
            } else {
                throw new IOException("\\watch: expected seconds or c=TIMES, not \"" + word + "\"");
            }
        }
        return new Watch(interval, count);
    }
}
