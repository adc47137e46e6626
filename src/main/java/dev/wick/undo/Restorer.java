package dev.wick.undo;

import static java.util.Objects.requireNonNull;

import dev.wick.os.IoErrors;
import dev.wick.os.SafeFiles;
import dev.wick.os.Workspace;
import dev.wick.protocol.FileDelta;
import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Works out how to reverse changes in files that may have changed again since, and does it. */
record Restorer(Workspace workspace, Scanner scanner, ObjectStore store) {
    /** Reverses {@code changes}, newest first. A file with a conflict is left wholly alone, and named in {@code leftAlone}. */
    List<FileDelta> plan(List<FileDelta> changes, List<String> leftAlone) {
        Map<String, Deque<FileDelta>> byPath = new TreeMap<>();
        changes.forEach(change -> byPath.computeIfAbsent(change.path(), path -> new ArrayDeque<>())
                .push(change));
        Set<String> linksToGo = new HashSet<>();
        List<FileDelta> plan = new ArrayList<>();
        byPath.forEach((path, newestFirst) -> {
            try {
                // Below a link that will be removed first, nothing is really there.
                Version now = linksToGo.stream().anyMatch(link -> path.startsWith(link + "/"))
                        ? Version.NOTHING
                        : current(path);
                Version wanted = now;
                for (FileDelta change : newestFirst) {
                    wanted = reversed(wanted, new Version(change.after()), new Version(change.before()));
                }
                if (wanted.isFile()) {
                    store.get(wanted.content());
                }
                if (!wanted.equals(now)) {
                    plan.add(new FileDelta(path, now.text(), wanted.text()));
                }
                if (!wanted.equals(now) && now.isLink()) {
                    linksToGo.add(path);
                }
            } catch (IOException e) {
                leftAlone.add(path + ": " + IoErrors.describe(e));
            }
        });
        return plan;
    }

    /** Returns what was done. Removals go first, deepest first, so that a file and a folder can trade places. */
    List<FileDelta> apply(List<FileDelta> plan, List<String> leftAlone) {
        List<FileDelta> done = new ArrayList<>();
        Comparator<FileDelta> byPath = Comparator.comparing(FileDelta::path);
        Stream<FileDelta> removals =
                plan.stream().filter(change -> change.after().isEmpty()).sorted(byPath.reversed());
        for (FileDelta change : Stream.concat(
                        removals,
                        plan.stream()
                                .filter(change -> !change.after().isEmpty())
                                .sorted(byPath))
                .toList()) {
            try {
                if (!current(change.path()).text().equals(change.before())) {
                    throw new IOException("it changed after the preview");
                }
                put(workspace.root().resolve(change.path()), new Version(change.before()), new Version(change.after()));
                done.add(change);
            } catch (DirectoryNotEmptyException e) {
                if (!change.after().isEmpty()) {
                    leftAlone.add(change.path() + ": it is now a folder with other files in it");
                }
            } catch (IOException e) {
                leftAlone.add(change.path() + ": " + IoErrors.describe(e));
            }
        }
        return done;
    }

    private Version current(String path) throws IOException {
        Path folder = requireNonNull(workspace.root().resolve(path).getParent());
        if (!workspace.resolve(folder.toString()).equals(folder) || !workspace.contains(folder)) {
            throw new IOException("its folder now leads somewhere else");
        }
        return scanner.current(path);
    }

    /** What {@code now} becomes when the change from {@code before} to {@code after} is taken out of it. */
    private Version reversed(Version now, Version after, Version before) throws IOException {
        if (now.equals(after) || now.equals(before)) {
            return before;
        }
        if (!now.isFile() || !after.isFile() || !before.isFile()) {
            throw new IOException("it has been " + (now.equals(Version.NOTHING) ? "deleted" : "changed") + " since");
        }
        byte[] content = now.content().equals(after.content())
                ? store.get(before.content())
                : after.content().equals(before.content())
                        ? store.get(now.content())
                        : Merge.of(store.get(after.content()), store.get(now.content()), store.get(before.content()))
                                .orElseThrow(() -> new IOException("conflict: the same lines have been changed since"));
        return Version.file(now.mode() == after.mode() ? before.mode() : now.mode(), store.put(content));
    }

    private void put(Path path, Version now, Version wanted) throws IOException {
        byte[] content = wanted.isFile() ? store.get(wanted.content()) : new byte[0];
        if (!(now.isFile() && wanted.isFile())) {
            Files.deleteIfExists(path);
        }
        if (wanted.isFile()) {
            if (now.isFile()) {
                Files.setAttribute(path, "unix:mode", now.mode() | 0200);
            }
            SafeFiles.write(path, content);
            Files.setAttribute(path, "unix:mode", wanted.mode());
        } else if (wanted.isLink()) {
            Files.createDirectories(requireNonNull(path.getParent()));
            Files.createSymbolicLink(path, Path.of(wanted.content()));
        } else if (wanted.equals(Version.FOLDER)) {
            Files.createDirectories(path);
        }
    }
}
