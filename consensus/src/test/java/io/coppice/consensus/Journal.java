package io.coppice.consensus;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/// Appends its commands to a string, which only a checkpoint saves.
final class Journal implements Machine<String> {
    volatile String text = "";
    long applied = -1;

    @Override
    public byte[] encode(String command) {
        return command.getBytes(UTF_8);
    }

    @Override
    public String decode(byte[] entry) {
        return new String(entry, UTF_8);
    }

    @Override
    public long appliedIndex() {
        return applied;
    }

    @Override
    public void leadershipLost() {}

    @Override
    public void close() {}

    @Override
    public synchronized Object apply(Position position, String command) {
        if (command.equals("poison")) {
            throw new IllegalStateException("cannot apply");
        }
        applied = position.index();
        text = text.concat(command.strip());
        return text;
    }

    @Override
    public void checkpoint(long index, Path copy) throws IOException {
        applied = index;
        Files.writeString(Files.createDirectory(copy.resolve("nested")).resolve("text"), text);
        Files.writeString(copy.resolve("index"), Long.toString(index));
    }

    @Override
    public void restore(Path copy) throws IOException {
        text = Files.readString(copy.resolve("nested/text"));
        applied = Long.parseLong(Files.readString(copy.resolve("index")));
    }
}
