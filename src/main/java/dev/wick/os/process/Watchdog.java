package dev.wick.os.process;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.stream.Collectors.joining;

import dev.wick.base.Untranslated;
import dev.wick.os.Environment;
import dev.wick.os.Programs;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Ends a shell's commands if wick is killed. It is a process of its own, whose input is a pipe from wick that closes however
 * wick ends. Each line on it lists the sessions of the commands that are still running.
 */
final class Watchdog implements AutoCloseable {
    /** Programs such as timeout start a group of their own, so where there is a /proc, it also goes by the session. */
    @Untranslated
    private static final String SCRIPT = """
            while read -r line; do sessions=$line; done
            for session in $sessions; do kill -s KILL -- "-$session"; done
            [ -n "$sessions" ] && for stat in /proc/[0-9]*/stat; do
              read -r line <"$stat" && set -- ${line##*) } || continue
              case " $sessions " in *" $4 "*) kill -s KILL "${line%% *}" ;; esac
            done""";

    private final Environment environment;
    private final List<ProcessTree> trees = new ArrayList<>();
    private @Nullable Process process;

    Watchdog(Environment environment) {
        this.environment = environment;
    }

    /** Call it before starting a command, so that none runs unwatched. */
    synchronized void start() throws IOException {
        if (process == null || !process.isAlive()) {
            String shell = environment.program("sh").map(Path::toString).orElse("/bin/sh");
            process = environment
                    .child(Programs.inOwnSession(environment, List.of(shell, "-c", SCRIPT)))
                    .directory(new File("/"))
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
        }
    }

    synchronized void add(ProcessTree tree) {
        trees.add(tree);
        update();
    }

    /** Call it when a command has ended, because its id may then be given to another process. */
    synchronized void update() {
        trees.removeIf(tree -> !tree.leader().isAlive() && !tree.relay().isAlive());
        String line =
                trees.stream().map(tree -> Long.toString(tree.leader().pid())).collect(joining(" ", "", "\n"));
        try {
            if (process != null) {
                process.getOutputStream().write(line.getBytes(US_ASCII));
                process.getOutputStream().flush();
            }
        } catch (IOException killed) {
            // The next command starts another.
        }
    }

    @Override
    public synchronized void close() {
        if (process != null) {
            process.destroyForcibly();
        }
    }
}
