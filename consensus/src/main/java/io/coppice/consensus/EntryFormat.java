package io.coppice.consensus;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.apache.ratis.thirdparty.com.google.protobuf.UnsafeByteOperations;

/// How a log entry holds its commands.
///
///     entry = nothing | command | 0xFF (length:i32 command)*
///
/// Format 1 wrote only the first two. Its commands are CBOR, which never begins with 0xFF.
final class EntryFormat {
    private static final byte SEVERAL = (byte) 0xFF;

    private EntryFormat() {}

    static ByteString pack(List<Proposal> proposals) {
        byte[] first = proposals.getFirst().encoded();
        if (proposals.size() == 1 && (first.length == 0 || first[0] != SEVERAL)) {
            return UnsafeByteOperations.unsafeWrap(first);
        }
        int size = 1;
        for (Proposal proposal : proposals) {
            size += Integer.BYTES + proposal.encoded().length;
        }
        ByteBuffer entry = ByteBuffer.allocate(size).put(SEVERAL);
        for (Proposal proposal : proposals) {
            if (proposal.encoded().length > 0) {
                entry.putInt(proposal.encoded().length).put(proposal.encoded());
            }
        }
        return UnsafeByteOperations.unsafeWrap(entry.array(), 0, entry.position());
    }

    static List<byte[]> unpack(ByteString entry) {
        if (entry.isEmpty()) {
            return List.of();
        }
        if (entry.byteAt(0) != SEVERAL) {
            return List.of(entry.toByteArray());
        }
        List<byte[]> commands = new ArrayList<>();
        ByteBuffer rest = entry.substring(1).asReadOnlyByteBuffer();
        while (rest.hasRemaining()) {
            byte[] command = new byte[rest.getInt()];
            rest.get(command);
            commands.add(command);
        }
        return commands;
    }
}
