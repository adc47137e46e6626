package dev.wick.os.process;

import dev.wick.base.Untranslated;
import dev.wick.os.Environment;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A command and all that it started. No one way finds them all: parentage misses orphans and the process group
 * misses daemons, so each command also carries a tag in its environment.
 *
 * @param relay lives for as long as the group's id can be trusted; for a command, it reads the output
 */
record ProcessTree(Process leader, Process relay, String tag) {
    static final String TAG_VARIABLE = "WICK_COMMAND";

    private static final Path PROC = Path.of("/proc");

    /** For macOS, where some releases of perl die under C.UTF-8. So it starts under C, and puts the user's LC_ALL back. */
    @Untranslated
    private static final String SETSID_IN_PERL =
            "setsid; $ENV{LC_ALL} = shift or delete $ENV{LC_ALL}; exec { $ARGV[0] } @ARGV; warn \"$ARGV[0]: $!\\n\"; exit 127";

    static String newTag() {
        return ProcessHandle.current().pid() + "-" + Long.toHexString(System.nanoTime());
    }

    /** Without a controlling terminal, a password prompt fails at once instead of drawing over the screen. */
    static List<String> inOwnSession(Environment environment, List<String> command) {
        List<String> words = new ArrayList<>();
        Optional<Path> setsid = environment.program("setsid");
        if (setsid.isPresent()) {
            words.add(setsid.get().toString());
        } else {
            environment
                    .program("perl")
                    .ifPresent(perl -> words.addAll(List.of(
                            environment.program("env").map(Path::toString).orElse("/usr/bin/env"),
                            "LC_ALL=C",
                            perl.toString(),
                            "-MPOSIX",
                            "-e",
                            SETSID_IN_PERL,
                            "--",
                            environment.overridingLocale().orElse(""))));
        }
        words.addAll(command);
        return words;
    }

    void kill() {
        List<ProcessHandle> descendants = leader.descendants().toList();
        if (leader.isAlive() || relay.isAlive()) {
            killGroup(); // once both have gone, the group's id may be another's
        }
        leader.destroyForcibly();
        descendants.forEach(ProcessHandle::destroyForcibly);
        ProcessHandle.allProcesses().filter(this::carriesTag).forEach(ProcessHandle::destroyForcibly);
    }

    /** Kills what is left in these commands' sessions. A process id alone proves nothing, since ids are reused. */
    static void killSessions(List<ProcessTree> trees) {
        if (trees.isEmpty()) {
            return;
        }
        Map<String, ProcessTree> bySession = new HashMap<>();
        for (ProcessTree tree : trees) {
            bySession.put(Long.toString(tree.leader.pid()), tree);
            if (tree.leader.isAlive()) {
                tree.kill();
            } else if (tree.relay.isAlive()) {
                tree.killGroup();
            }
        }
        ProcessHandle.allProcesses().forEach(process -> {
            ProcessTree tree = bySession.get(sessionOf(process));
            if (tree != null && tree.carriesTag(process)) {
                process.destroyForcibly();
            }
        });
    }

    private void killGroup() {
        try {
            new ProcessBuilder("sh", "-c", "kill -s KILL -- -" + leader.pid())
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start()
                    .waitFor();
        } catch (IOException e) {
            // Out of processes, perhaps. The callers' other ways to kill need none.
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private boolean carriesTag(ProcessHandle process) {
        return procFile(process, "environ").contains(TAG_VARIABLE + "=" + tag + "\0");
    }

    private static String sessionOf(ProcessHandle process) {
        String stat = procFile(process, "stat");
        String[] afterName = stat.substring(stat.lastIndexOf(')') + 1).strip().split(" ", 5);
        return afterName.length < 5 ? "" : afterName[3];
    }

    /** "" if the process is gone or someone else's, or the system has no /proc. */
    private static String procFile(ProcessHandle process, String name) {
        try {
            return Files.readString(PROC.resolve(process.pid() + "/" + name), StandardCharsets.ISO_8859_1);
        } catch (IOException e) {
            return "";
        }
    }
}
