package io.coppice.engine.types;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coppice.engine.serial.Serial;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SqlTypeTest {
    private static final HexFormat HEX = HexFormat.of();
    private static final SqlType CODE =
            new DomainType(new TypeIdentity(20000, 20001, "code"), SqlType.varchar(3));
    private static final SqlType MOOD =
            SqlType.of(EnumType.of(20002, 20003, "mood", List.of("sad", "glad")));
    private static final SqlType NOTE =
            new CompositeType(
                    new TypeIdentity(20004, 20005, "note"),
                    List.of(
                            new CompositeType.Attribute(1, "codes", SqlType.arrayOf(CODE)),
                            new CompositeType.Attribute(3, "mood", MOOD),
                            new CompositeType.Attribute(4, "body", SqlType.TEXT)));

    /// The bytes are those that format 1 wrote.
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
        bool        | 't' | 910a2dec89025cc1 | 01 | 8000000000000001
        int2        | '-7' | 6c1e186443822970 | fff9 | 7ffffffffffffff9
        int4        | '123456' | 39e65b817d6592e9 | 0001e240 | 800000000001e240
        int8        | '-9000000000' | 7a3f72db51584a46 | fffffffde78ee600 | 7ffffffde78ee600
        oid         | '4000000000' | 612f5c80e93437d6 | ee6b2800 | 80000000ee6b2800
        float4      | '-1.5' | 5c4ce031a716b337 | bfc00000 | 4007ffffffffffff
        float8      | '-0' | e220a8397b1dcdaf | 8000000000000000 | 8000000000000000
        float8      | 'NaN' | c72971d82e15bb46 | 7ff8000000000000 | fff8000000000000
        numeric     | '-12.340' | a7975006c1c9040c | 0002000040000003000c0d48 | 027ffffffffffffffdcecdcccbff
        numeric     | '7' | 63cbe1e459320dd7 | 00010000000000000007 | 0480000000000000013700
        numeric     | 'Infinity' | 249e5410c2f97d99 | 00000000d0000000 | 05
        text        | 'héllo' | 46b23ca9dc93ca39 | 68c3a96c6c6f | 68c3a96c6c6f0000
        bpchar      | 'ab  ' | db9c61a21b6c5dcd | 61622020 | 61620000
        name        | 'pg' | 0634ef10711d9e50 | 7067 | 70670000
        bytea       | '\\x00ff' | 6a2e62944ff4996a | 00ff | 00ffff0000
        date        | '2001-02-03' | c348d1d5530d13db | 0000018f | 800000000000018f
        time        | '04:05:06.7' | dc4976457b1bb4b7 | 000000036c966ee0 | 800000036c966ee0
        timetz      | '04:05:06+02' | 10f3587ba8bc226f | 000000036c8bc080ffffe3e0 | 80037ec8f100c4e0
        timestamp   | '2001-02-03 04:05:06' | 8a8752bb63926804 | 00001f5def3a6080 | 80001f5def3a6080
        timestamptz | '2001-02-03 04:05:06+00' | 8a8752bb63926804 | 00001f5def3a6080 | 80001f5def3a6080
        interval    | '1 mon 2 days 00:00:03' | 5a5ef3f0e157ccf2 | 00000000002dc6c00000000200000001 | 800000000000002080000000002dc6c0
        uuid        | '00112233-4455-6677-8899-aabbccddeeff' | 84921909c0a67ef1 | 00112233445566778899aabbccddeeff | 00ff112233445566778899aabbccddeeff0000
        inet        | '10.1.2.3/8' | 960bba474c827aca | 020800040a010203 | 040a00ff00ff00ff080a0102030000
        cidr        | '10.0.0.0/8' | 792d70642d3ad1a3 | 020801040a000000 | 040a00ff00ff00ff080a00ff00ff00ff0000
        json        | '[1]' | 7bc6205e0d80ff0f | 5b315d |
        jsonb       | '[1, true]' | a7d57a0ef5409da0 | 015b312c20747275655d | 05800000020304800000000000000131000401
        _int2       | '{1,NULL}' | 0087c4d42eac200f | 0000000100000001000000150000000200000001000000020001ffffffff | 0180000000000000010200018000000280000001
        _text       | '{a,b}' | 87d123634cda67a4 | 000000010000000000000019000000020000000100000001610000000162 | 016100000162000000018000000280000001
        """)
    void hashesBinaryFormsAndKeysAreStoredFormats(
            String name, String text, String hash, String binary, @Nullable String key) {
        for (SqlType type : withDomain(TypeNames.byName(name).orElseThrow())) {
            Object value = type.parse(text, TextContext.UTC);
            assertThat(HEX.toHexDigits(type.hash(value))).isEqualTo(hash);
            assertThat(HEX.formatHex(type.encode(value))).isEqualTo(binary);
            assertThat(type.isComparable()).isEqualTo(key != null);
            if (key != null) {
                KeyBuilder written = new KeyBuilder();
                type.writeKey(value, written);
                assertThat(HEX.formatHex(written.toArray())).isEqualTo(key);
            }
        }
    }

    private static List<SqlType> withDomain(SqlType type) {
        return List.of(type, new DomainType(new TypeIdentity(20000, 20001, "named"), type));
    }

    @Test
    void aTypeIsStoredAsInFormatOne() {
        assertThat(HEX.formatHex(Serial.write(SqlType.arrayOf(SqlType.varchar(5)))))
                .isEqualTo(
                        "bf646b696e64654152524159686d6f6469666965722067656c656d656e74bf646b696e646756415243484152686d6f64696669657209ffff");
    }

    @Test
    void everyKindOfTypeSurvivesSerialization() {
        for (SqlType type :
                List.of(
                        SqlType.numeric(5, -2),
                        SqlType.OID_VECTOR,
                        CODE,
                        MOOD,
                        SqlType.arrayOf(NOTE),
                        CompositeType.anonymous(List.of(), List.of()))) {
            assertThat(Serial.read(Serial.write(type), SqlType.class)).isEqualTo(type);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"(,,)", "({a},sad,\"\")", "(\"{ab,NULL}\",glad,\"a \"\"b\"\", (c) \\\\\")"})
    void aCompositeValueSurvivesItsTextAndBinaryForms(String text) {
        Object value = NOTE.decode(NOTE.encode(NOTE.parse(text, TextContext.UTC)));
        assertThat(NOTE.toText(value, TextContext.UTC)).isEqualTo(text);
    }

    @Test
    void aModifierAppliesAtAnyDepth() {
        assertThatThrownBy(() -> NOTE.parse("({long},,)", TextContext.UTC))
                .hasMessage("value too long for type character varying(3)");
    }
}
