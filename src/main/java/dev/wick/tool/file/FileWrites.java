package dev.wick.tool.file;

import dev.wick.os.file.SafeFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Writes changes, and remembers how to take them back if a later one fails. */
final class FileWrites {
    private interface Step {
        void takeBack() throws IOException;
    }

    private record Done(String name, Step step) {}

    private final Deque<Done> done = new ArrayDeque<>();

    /** {@code before} is what the file holds now, if it exists. */
    void make(FileChange change, Optional<byte[]> before) throws IOException {
        Path file = change.target().path();
        String name = change.target().name();
        Deque<Path> newFolders = new ArrayDeque<>();
        for (Path folder = file.getParent(); folder != null && Files.notExists(folder); folder = folder.getParent()) {
            newFolders.push(folder);
        }
        newFolders.forEach(folder ->
                done.push(new Done(change.target().workspace().describe(folder), () -> Files.deleteIfExists(folder))));
        Step restore = restoring(file, before);
        if (change.after().isPresent() && change.movedFrom().isPresent()) {
            SafeFiles.writeLike(change.movedFrom().get(), file, change.after().get());
        } else if (change.after().isPresent()) {
            SafeFiles.write(file, change.after().get());
        } else {
            Files.delete(file);
        }
        done.push(new Done(name, restore));
    }

    /** Returns the names of what could not be put back. */
    List<String> takeBack() {
        List<String> stuck = new ArrayList<>();
        for (Done each : done) {
            try {
                each.step().takeBack();
            } catch (IOException e) {
                stuck.add(each.name());
            }
        }
        return stuck;
    }

    private static Step restoring(Path file, Optional<byte[]> before) throws IOException {
        if (before.isEmpty()) {
            return () -> Files.delete(file);
        }
        Set<PosixFilePermission> mode = Files.getPosixFilePermissions(file);
        return () -> {
            SafeFiles.write(file, before.get());
            setMode(file, mode);
        };
    }

    /** A file system without modes, such as a phone's shared storage, refuses even to set the one that it shows. */
    private static void setMode(Path file, Set<PosixFilePermission> mode) throws IOException {
        if (!Files.getPosixFilePermissions(file).equals(mode)) {
            Files.setPosixFilePermissions(file, mode);
        }
    }
}
