package io.coppice.planner;

import io.coppice.engine.collect.RecordParts;
import io.coppice.engine.plan.Expr;
import io.coppice.planner.LiteralFinder.Slot;
import io.coppice.planner.bind.Binder;
import io.coppice.sql.ast.Expression;
import io.coppice.sql.ast.Expression.InList;
import io.coppice.sql.ast.Expression.Literal;
import io.coppice.sql.ast.Plannable;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A statement apart from its values. Two have the same `text` if their trees differ only in positions and in the
/// values of their `slots`, which then correspond one to one.
record StatementShape(
        String text, List<Slot> slots, IdentityHashMap<InList, List<Expression>> paddedItems) {
    private static final int MAX_SLOTS = 2000;
    private static final int MAX_DEPTH = 300;
    private static final RecordParts PARTS =
            new RecordParts(part -> !part.getName().equals("position"));

    /// Null if it has no such values, has parameters, or is too large.
    static @Nullable StatementShape of(Plannable statement) {
        LiteralFinder found = new LiteralFinder(statement);
        if (found.slots.isEmpty() || found.slots.size() > MAX_SLOTS) {
            return null;
        }
        Writer writer = new Writer(found);
        return writer.write(statement, 0)
                ? new StatementShape(writer.text.toString(), found.slots, found.paddedItems)
                : null;
    }

    Literal literal(int slot) {
        return slots.get(slot).literal();
    }

    private static final class Writer {
        private final StringBuilder text = new StringBuilder(512);
        private final IdentityHashMap<Literal, Slot> slots;
        private final IdentityHashMap<InList, List<Expression>> paddedItems;

        Writer(LiteralFinder found) {
            slots = new IdentityHashMap<>(found.slots.size());
            found.slots.forEach(slot -> slots.put(slot.literal(), slot));
            paddedItems = found.paddedItems;
        }

        /// False if the statement turns out to have no shape.
        boolean write(@Nullable Object node, int depth) {
            if (depth > MAX_DEPTH || text.length() > PlanCache.MAX_TEXT_CHARACTERS) {
                return false;
            }
            // Faster than a switch on patterns, which every unprepared statement would pay for.
            if (node instanceof Record whole) {
                return writeRecord(whole, depth);
            }
            if (node == null) {
                text.append('-');
            } else if (node instanceof List<?> list) {
                return writeAll(list.toArray(), depth);
            } else {
                String word = node.toString();
                text.append(word.length()).append(':').append(word);
            }
            return true;
        }

        private boolean writeRecord(Record node, int depth) {
            if (node instanceof Literal literal && slots.containsKey(literal)) {
                writeSlot(slots.get(literal));
                return true;
            }
            Record padded =
                    node instanceof InList in && paddedItems.containsKey(in)
                            ? new InList(in.operand(), paddedItems.get(in), in.negated(), 0)
                            : node;
            text.append(node.getClass().getSimpleName());
            return !(node instanceof Expression.Parameter) && writeAll(PARTS.of(padded), depth);
        }

        private boolean writeAll(@Nullable Object[] parts, int depth) {
            text.append('(');
            for (Object part : parts) {
                if (!write(part, depth + 1)) {
                    return false;
                }
            }
            text.append(')');
            return true;
        }

        /// A number's type depends on its value, and a plan on the size of a LIMIT.
        private void writeSlot(Slot slot) {
            text.append('?');
            if (slot.literal().kind() != Literal.Kind.STRING) {
                Expr.Constant number = Binder.number(slot.literal());
                text.append(number.type().kind());
                if (slot.countsRows() && number.value() instanceof Long rows) {
                    text.append('/').append(Long.numberOfLeadingZeros(rows));
                }
            }
            text.append(';');
        }
    }
}
