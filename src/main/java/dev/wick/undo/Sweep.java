package dev.wick.undo;

import dev.wick.base.Cancellation;
import dev.wick.os.file.FileStat;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/**
 * Checks the times of every file after a command, a few at a time, for the writes that {@link Mirror} has missed. The
 * time at which a file last changed tells which command wrote it, if any did.
 */
final class Sweep {
    private static final int FILES_AT_A_TIME = 100;
    /** No command starts on a mirror that has gone unchecked for longer. A file's check takes about 1% of its share. */
    private static final long TRUSTED_MILLIS_PER_FILE = 1;

    private static final long MAX_TRUSTED_MILLIS = 30_000;

    /** A command that has ended. It ran {@code from} and {@code to} these times, and its call {@code started} before. */
    record Run(String agent, long started, long from, long to) {
        boolean covers(FileStat stat) {
            return stat.changedMillis() >= from - stat.tickMillis() && stat.changedMillis() <= to;
        }
    }

    private final Mirror mirror;
    private final Scanner scanner;
    private final BiConsumer<Run, List<Change>> onFound;
    /** Those that no whole pass has followed yet, the latest first. */
    private final Deque<Run> unchecked = new ArrayDeque<>();

    private List<String> remaining = List.of();
    private int runsBeforePass;
    private long passBegan;
    private long checkedAt = System.currentTimeMillis();

    Sweep(Mirror mirror, Scanner scanner, BiConsumer<Run, List<Change>> onFound) {
        this.mirror = mirror;
        this.scanner = scanner;
        this.onFound = onFound;
    }

    void add(Run run) {
        if (mirror.isWatching()) {
            unchecked.push(run);
        }
    }

    /** Goes on until every command has been checked, or until {@code pause}. */
    void work(Cancellation pause, Cancellation cancellation) throws IOException {
        while (!unchecked.isEmpty() && !pause.isCancelled()) {
            if (remaining.isEmpty()) {
                beginPass();
            }
            checkSome(cancellation);
        }
    }

    void catchUpIfOverdue(Cancellation cancellation) throws IOException {
        long trustedFor = Math.min(MAX_TRUSTED_MILLIS, mirror.now().versions().size() * TRUSTED_MILLIS_PER_FILE);
        if (mirror.isWatching() && System.currentTimeMillis() - checkedAt > trustedFor) {
            beginPass();
            do {
                Stopped.check(cancellation);
                checkSome(cancellation);
            } while (!remaining.isEmpty());
        }
    }

    /** Checks these paths out of turn, because a call is about to change them. */
    void check(Collection<String> paths, Cancellation cancellation) throws IOException {
        Map<Run, List<Change>> found = new LinkedHashMap<>();
        for (Change change : mirror.unreported(paths, cancellation)) {
            FileStat stat = FileStat.find(scanner.resolve(change.path())).orElse(FileStat.UNKNOWN);
            unchecked.stream()
                    .filter(run -> run.covers(stat))
                    .findFirst()
                    .ifPresent(run ->
                            found.computeIfAbsent(run, key -> new ArrayList<>()).add(change));
        }
        found.forEach(onFound);
    }

    private void beginPass() {
        remaining = new ArrayList<>(mirror.now().versions().keySet());
        runsBeforePass = unchecked.size();
        passBegan = System.currentTimeMillis();
    }

    private void checkSome(Cancellation cancellation) throws IOException {
        List<String> some = remaining.subList(Math.max(0, remaining.size() - FILES_AT_A_TIME), remaining.size());
        check(some, cancellation);
        some.clear();
        if (remaining.isEmpty()) {
            for (; runsBeforePass > 0; runsBeforePass--) {
                unchecked.removeLast();
            }
            checkedAt = passBegan;
        }
    }
}
