package io.coppice.engine.types;

import io.coppice.engine.collect.Lists;
import io.coppice.engine.error.SqlError;
import io.coppice.engine.error.SqlState;
import io.coppice.engine.stored.Stored;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/// An enumerated type. It travels with its labels, so that no node needs the catalog to read a value.
///
/// @param labels in order
/// @param ranks one for each label, rising. Indexes hold them, so they leave room for labels in between
@Stored(fields = "oid name labels arrayOid ranks")
public record EnumType(int oid, String name, List<String> labels, int arrayOid, List<Long> ranks) {
    private static final long RANK_GAP = 1L << 48;

    /// @param type the oid of its enum
    public record Label(int type, String text) {}

    /// What is stored without ranks is ranked by position.
    public EnumType(
            int oid, String name, List<String> labels, int arrayOid, @Nullable List<Long> ranks) {
        this.oid = oid;
        this.name = name;
        this.labels = List.copyOf(labels);
        this.arrayOid = arrayOid;
        this.ranks =
                ranks != null
                        ? List.copyOf(ranks)
                        : LongStream.range(0, labels.size()).boxed().toList();
    }

    /// A type whose labels are ranked far apart.
    public static EnumType of(int oid, int arrayOid, String name, List<String> labels) {
        long gap = Math.min(RANK_GAP, Long.MAX_VALUE / 4 / (labels.size() + 1));
        List<Long> ranks =
                LongStream.range(0, labels.size()).map(place -> place * gap).boxed().toList();
        return new EnumType(oid, name, labels, arrayOid, ranks);
    }

    public EnumValue valueOf(String label) {
        int place = labels.indexOf(label);
        if (place < 0) {
            throw SqlError.of(
                    SqlState.INVALID_TEXT_REPRESENTATION,
                    "invalid input value for enum %s: \"%s\"",
                    name,
                    label);
        }
        return new EnumValue(ranks.get(place), label);
    }

    /// As [#valueOf(String)], for a statement, which may not use a label until it is committed.
    public EnumValue valueOf(String label, TextContext context) {
        if (!context.newLabels().isEmpty() && context.newLabels().contains(new Label(oid, label))) {
            throw SqlError.of(
                            SqlState.UNSAFE_NEW_ENUM_VALUE_USAGE,
                            "unsafe use of new value \"%s\" of enum type %s",
                            label,
                            name)
                    .hint("New enum values must be committed before they can be used.");
        }
        return valueOf(label);
    }

    /// The ranks as PostgreSQL would have numbered them, or the places where a `real` cannot tell those apart.
    public List<Float> sortOrders() {
        List<Float> scaled = Lists.map(ranks, rank -> 1 + (float) rank / RANK_GAP);
        return Set.copyOf(scaled).size() == ranks.size()
                ? scaled
                : Lists.generate(ranks.size(), place -> place + 1f);
    }

    /// The type with one more label and every other rank as it is. Empty if no rank is free there.
    public Optional<EnumType> withLabel(int place, String label) {
        long below = place > 0 ? ranks.get(place - 1) : Long.MIN_VALUE / 2;
        long above = place < ranks.size() ? ranks.get(place) : Long.MAX_VALUE / 2;
        long step = Math.min(RANK_GAP, (above - below) / 2);
        if (step == 0) {
            return Optional.empty();
        }
        List<String> moreLabels = new ArrayList<>(labels);
        List<Long> moreRanks = new ArrayList<>(ranks);
        moreLabels.add(place, label);
        moreRanks.add(place, labels.isEmpty() ? 0 : place == 0 ? above - step : below + step);
        return Optional.of(new EnumType(oid, name, moreLabels, arrayOid, moreRanks));
    }
}
