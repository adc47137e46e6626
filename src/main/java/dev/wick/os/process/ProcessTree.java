package dev.wick.os.process;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A command and all that it started. No one way finds them all: parentage misses orphans and the process group
 * misses daemons, so each command also carries a tag in its environment.
 *
 * @param relay lives for as long as the group's id can be trusted; for a command, it reads the output
 */
record ProcessTree(Process leader, Process relay, String tag) {
    static final String TAG_VARIABLE = "WICK_COMMAND";

    private static final Path PROC = Path.of("/proc");

    static String newTag() {
        return ProcessHandle.current().pid() + "-" + Long.toHexString(System.nanoTime());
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
