package io.coppice.engine.types;

import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import java.nio.ByteBuffer;
import java.util.List;

/// The types whose values are their own text. `char(n)` keeps its padding, which counts for nothing.
final class StringType extends BuiltInType {
    private static final int MAX_LENGTH = 10_485_760;

    StringType(TypeKind kind, int modifier) {
        super(kind, modifier);
    }

    @Override
    public SqlType withModifiers(List<Integer> written) {
        return switch (kind()) {
            case VARCHAR -> varchar(checkedLength(only(written), "varchar"));
            case BPCHAR -> bpchar(checkedLength(only(written), "char"));
            default -> super.withModifiers(written);
        };
    }

    @Override
    Object read(Bytes text, TextContext context) {
        return switch (kind()) {
            case NAME -> Modifiers.cutToName(text);
            case CHAR -> firstByte(text);
            case VOID -> Bytes.EMPTY;
            case REGDICTIONARY -> dictionary(text);
            case TRIGGER ->
                    throw SqlError.of(
                            SqlState.FEATURE_NOT_SUPPORTED,
                            "cannot accept a value of type trigger");
            default -> text;
        };
    }

    @Override
    public Bytes format(Object value, TextContext context) {
        return (Bytes) value;
    }

    @Override
    public byte[] encode(Object value) {
        return ((Bytes) value).toArray();
    }

    @Override
    Object receive(ByteBuffer in) {
        if (kind() == TypeKind.REGDICTIONARY) {
            return dictionary(BinaryFormat.restAsText(in));
        }
        return kind() == TypeKind.CHAR || kind() == TypeKind.VOID
                ? BinaryFormat.rest(in)
                : BinaryFormat.restAsText(in);
    }

    @Override
    public Object fit(Object value) {
        return Modifiers.fit(this, (Bytes) value);
    }

    @Override
    public boolean isComparable() {
        return kind() != TypeKind.VOID
                && kind() != TypeKind.TRIGGER
                && kind() != TypeKind.REFCURSOR
                && kind() != TypeKind.REGDICTIONARY;
    }

    @Override
    public int compare(Object left, Object right) {
        return significant(left).compareTo(significant(right));
    }

    @Override
    public long hash(Object value) {
        return Hashes.ofBytes(significant(value));
    }

    @Override
    public void writeKey(Object value, KeyBuilder key) {
        key.putString(significant(value));
    }

    @Override
    public String toString() {
        return kind().displayName() + (hasModifier() ? "(" + length() + ")" : "");
    }

    private static Bytes dictionary(Bytes name) {
        if (!name.toString().matches("([^.]+\\.)?unaccent")) {
            throw SqlError.of(
                    SqlState.UNDEFINED_OBJECT,
                    "text search dictionary \"%s\" does not exist",
                    name);
        }
        return name;
    }

    /// A `"char"` is one byte. One that is no character by itself is written, and held, in octal.
    private static Bytes firstByte(Bytes text) {
        int code = text.length() == 0 ? 0 : Byte.toUnsignedInt(text.array()[text.start()]);
        if (code == '\\' && text.toString().matches("\\\\[0-3][0-7][0-7]")) {
            code = Integer.parseInt(text.toString().substring(1), 8);
        }
        return code == 0
                ? Bytes.EMPTY
                : Bytes.of(
                        code < 0x80
                                ? Character.toString(code)
                                : "\\" + Integer.toOctalString(code));
    }

    private Bytes significant(Object value) {
        return kind() == TypeKind.BPCHAR ? ((Bytes) value).withoutTrailingSpaces() : (Bytes) value;
    }

    private static int checkedLength(int length, String typeName) {
        if (length < 1) {
            throw invalidModifier("length for type " + typeName + " must be at least 1");
        }
        if (length > MAX_LENGTH) {
            throw invalidModifier("length for type " + typeName + " cannot exceed " + MAX_LENGTH);
        }
        return length;
    }
}
