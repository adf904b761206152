package io.coppice.engine.serial;

import io.coppice.engine.stack.DeepStack;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;

/// Sends a member of a sealed interface after its number. Most members never occur, so each gets its codec when it does.
final class SealedCodec implements MessageCodec {
    private final List<Class<?>> members = new ArrayList<>();

    SealedCodec(Class<?> type) {
        addMembersOf(type);
    }

    private void addMembersOf(Class<?> type) {
        if (type.isInterface() && type.isSealed()) {
            List.of(type.getPermittedSubclasses()).forEach(this::addMembersOf);
        } else {
            members.add(type);
        }
    }

    @Override
    public void write(Object value, MessageBuffer out) {
        Class<?> member =
                value instanceof Enum<?> constant ? constant.getDeclaringClass() : value.getClass();
        out.putLong(Objects.checkIndex(members.indexOf(member), members.size()));
        oneLevelDown(
                out,
                () -> {
                    MessageCodecs.readyFor(member).write(value, out);
                    return value;
                });
    }

    @Override
    public Object read(MessageBuffer in) {
        MessageCodec member = MessageCodecs.readyFor(members.get((int) in.getLong()));
        return oneLevelDown(in, () -> member.read(in));
    }

    private static Object oneLevelDown(MessageBuffer buffer, Supplier<Object> work) {
        Object result = buffer.descend() ? DeepStack.call(work) : work.get();
        buffer.ascend();
        return result;
    }
}
