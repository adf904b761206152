package io.coppice.regress.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.util.ResourceLeakDetector;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.PGConnection;

/// Damages good messages and good COPY data at random, from a fixed seed. The server must answer each
/// with a proper error or a result, in time, and give its buffers back.
class MalformedInputTest {
    private static final int TRIES = Integer.getInteger("malformed.tries", 300);
    private static final String COLUMNS =
            """
        id int, a bool, b int2, c int8, d real, e float8, f numeric, g numeric(6, 2), h text, i varchar(3), j char(2), k date, l time,
        m timestamp, n timestamptz, o interval, p uuid, q bytea, r json, s jsonb, t int[], u text[], v mood, w oid, x inet, y timetz,
        z tsvector, za tsquery, zb regconfig, zc numrange, zd datemultirange, ze money, zf macaddr, zg macaddr8""";
    private static final String ROW =
            """
        1, true, 2, 3, 0.5, 1e10, 12345.678, 1.5, E'é\\t"x', 'abc', 'a', '2026-03-04', '05:06:07.8', '2026-03-04 05:06', '2026-03-04 05:06+01',
        '1 mon 2 days 3 s', '00000000-0000-0000-0000-000000000001', '\\x00ff', '{"a": [1]}', '{"a": [1, "\\u00e9", null]}', '{{1,2},{3,NULL}}', '{"a b",c}', 'glad', 7, '10.1.2.3/24', '05:06+01',
        'a:1A,2 ''b c''', '!a:*B & (b <2> c | d)', 'english', '(1.5,2]', '{(,2026-03-04),[2027-01-01,infinity]}', '-$1,000.50',
        '0a:1b:2c:3d:4e:5f', '0a1b2c3d4e5f6071'""";
    private static final byte[] TELLING_BYTES =
            "\0\1\177\200\377\\\"\n\r\t,.{}[]-e9".getBytes(StandardCharsets.ISO_8859_1);
    private static final int[] TELLING_NUMBERS = {
        -2, -1, 0, 1, 65_535, 1 << 24, Integer.MAX_VALUE, Integer.MIN_VALUE
    };

    @RegisterExtension final TestDatabase database = new TestDatabase();

    private final SplittableRandom random = new SplittableRandom(Long.getLong("malformed.seed", 1));
    private final Set<String> states = new TreeSet<>();
    private final ByteArrayOutputStream log = new ByteArrayOutputStream();
    private final PrintStream standardError = System.err;
    private final ResourceLeakDetector.Level leakLevel = ResourceLeakDetector.getLevel();

    @BeforeEach
    void watchTheServer() throws SQLException {
        database.run("CREATE TYPE mood AS ENUM ('sad', 'glad')");
        database.createDistributed("good", COLUMNS);
        database.createDistributed("target", COLUMNS);
        database.run("INSERT INTO good VALUES (" + ROW + "); INSERT INTO good VALUES (2)");
        ResourceLeakDetector.setLevel(ResourceLeakDetector.Level.PARANOID);
        System.setErr(new PrintStream(log, true, StandardCharsets.UTF_8));
    }

    @AfterEach
    void nothingLeakedOrFailed() throws SQLException {
        try {
            // A lost buffer is reported by the first allocation after it was collected.
            System.gc();
            assertThat(database.run("SELECT count(t) FROM good, pg_sleep(0.1)")).isEqualTo("1");
        } finally {
            System.setErr(standardError);
            ResourceLeakDetector.setLevel(leakLevel);
        }
        assertThat(log.toString(StandardCharsets.UTF_8)).doesNotContain("ERROR");
    }

    @Test
    void damagedMessages() throws Exception {
        for (int i = 0; i < TRIES; i++) {
            List<byte[]> messages =
                    new ArrayList<>(
                            List.of(
                                    RawClient.message(
                                            '\0',
                                            3 << 16,
                                            "user",
                                            "coppice",
                                            "database",
                                            database.name(),
                                            "options",
                                            "-c TimeZone=UTC",
                                            ""),
                                    RawClient.message(
                                            'P',
                                            "s",
                                            "SELECT h FROM good WHERE id >= $1",
                                            (short) 1,
                                            23),
                                    RawClient.message('D', 'S', "s"),
                                    RawClient.message(
                                            'B', "p", "s", (short) 1, (short) 1, (short) 1, 4, 1,
                                            (short) 1, (short) 1),
                                    RawClient.message('D', 'P', "p"),
                                    RawClient.message('E', "p", 1),
                                    RawClient.message('H'),
                                    RawClient.message('E', "p", 0),
                                    RawClient.message('C', 'P', "p"),
                                    RawClient.message('S'),
                                    RawClient.message('Q', "COPY target (id) FROM STDIN"),
                                    RawClient.message('d', '1', '\n'),
                                    RawClient.message('f', "no"),
                                    RawClient.message('F', 1, (short) 0)));
            int victim = random.nextInt(messages.size());
            byte[] message = messages.get(victim);
            int header = victim == 0 ? 4 : 5;
            boolean framed = random.nextInt(5) > 0;
            if (!framed) {
                messages.set(victim, damaged(message));
            } else if (random.nextInt(4) == 0) {
                messages.add(
                        1 + random.nextInt(messages.size()),
                        RawClient.message(
                                "PBDECSHQdcfp".charAt(random.nextInt(12)),
                                Arrays.copyOfRange(message, header, message.length)));
            } else {
                messages.set(
                        victim,
                        RawClient.message(
                                victim == 0 ? '\0' : (char) message[0],
                                damaged(Arrays.copyOfRange(message, header, message.length))));
            }
            try (RawClient client = new RawClient(database.port())) {
                check(client.converse(messages, framed), message);
            }
        }
        assertThat(states).contains("08P01", "26000", "34000", "22021");
    }

    @Test
    void damagedParametersOfEachType() throws Exception {
        List<String> names =
                Stream.of(COLUMNS.split(",\\s+(?=[a-z])"))
                        .map(column -> column.substring(0, column.indexOf(' ')))
                        .toList();
        try (RawClient client = RawClient.loggedIn(database)) {
            for (String name : names) {
                client.send(
                        'P',
                        name,
                        "SELECT v, v::text FROM coalesce($1, (SELECT "
                                + name
                                + " FROM good WHERE false)) v",
                        (short) 0);
                byte[] copied = copyOut("(SELECT " + name + " FROM good WHERE id = 1)", "binary");
                byte[] binary = Arrays.copyOfRange(copied, 25, copied.length - 2);
                byte[] text =
                        database.run("SELECT " + name + " FROM good WHERE id = 1")
                                .getBytes(StandardCharsets.UTF_8);
                for (int i = 0; i < TRIES / 6; i++) {
                    byte[] value = damaged(i % 2 == 0 ? text : binary);
                    client.send(
                                    'B',
                                    "",
                                    name,
                                    (short) 1,
                                    (short) (i % 2),
                                    (short) 1,
                                    value.length,
                                    value,
                                    (short) 0)
                            .send('E', "", 0)
                            .send('S');
                    check(client.answers(), value);
                }
            }
        }
        assertThat(states).contains("22P02", "22P03", "22008").doesNotContain("26000");
    }

    @ParameterizedTest
    @ValueSource(strings = {"text", "csv", "binary"})
    void damagedCopyData(String format) throws Exception {
        byte[] good = copyOut("good", format);
        long loaded = 0;
        try (RawClient client = RawClient.loggedIn(database)) {
            for (int i = 0; i < TRIES; i++) {
                byte[] data = damaged(good);
                int cut = random.nextInt(data.length + 1);
                assertThat(
                                client.send('Q', "COPY target FROM STDIN (FORMAT " + format + ")")
                                        .answers())
                        .isEqualTo("G");
                String answers =
                        client.send('d', Arrays.copyOf(data, cut))
                                .send('d', Arrays.copyOfRange(data, cut, data.length))
                                .send('c')
                                .answers();
                check(answers, data);
                loaded +=
                        answers.startsWith("C") ? Long.parseLong(answers.replaceAll("\\D", "")) : 0;
            }
        }
        assertThat(states).contains("22P04");
        database.run("VACUUM target");
        assertThat(database.run("SELECT count(target::text) FROM target"))
                .isEqualTo(Long.toString(loaded));
    }

    private void check(String answers, byte[] cause) {
        assertThat(answers)
                .as(HexFormat.of().formatHex(cause))
                .doesNotContain("(XX", "(53200", "(54001");
        Pattern.compile("E\\((.{5})")
                .matcher(answers)
                .results()
                .forEach(error -> states.add(error.group(1)));
    }

    private byte[] copyOut(String source, String format) throws SQLException, IOException {
        ByteArrayOutputStream data = new ByteArrayOutputStream();
        database.connection()
                .unwrap(PGConnection.class)
                .getCopyAPI()
                .copyOut("COPY " + source + " TO STDOUT (FORMAT " + format + ")", data);
        return data.toByteArray();
    }

    /// Puts nothing, a byte or a number in the place of a few bytes, or of all from some place on.
    private byte[] damaged(byte[] good) {
        int start = random.nextInt(good.length + 1);
        byte[] patch =
                switch (random.nextInt(4)) {
                    case 0 -> new byte[0];
                    case 1 -> new byte[] {(byte) random.nextInt()};
                    case 2 -> new byte[] {TELLING_BYTES[random.nextInt(TELLING_BYTES.length)]};
                    default ->
                            ByteBuffer.allocate(4)
                                    .putInt(TELLING_NUMBERS[random.nextInt(TELLING_NUMBERS.length)])
                                    .array();
                };
        int end =
                Math.min(
                        good.length,
                        start
                                + switch (random.nextInt(8)) {
                                    case 0 -> good.length;
                                    case 1, 2 -> random.nextInt(3);
                                    default -> patch.length;
                                });
        byte[] result =
                ByteBuffer.allocate(start + patch.length + good.length - end)
                        .put(good, 0, start)
                        .put(patch)
                        .put(good, end, good.length - end)
                        .array();
        return random.nextInt(3) == 0 ? damaged(result) : result;
    }
}
