package dev.wick.dev;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wick.base.Cancellation;
import dev.wick.base.Threads;
import dev.wick.testing.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** What a running process has used, as Linux reports it. */
record Footprint(ProcessHandle process) {
    /** Over all its threads, in steps of 10 ms. */
    double cpuMillis() {
        return (double) process.info().totalCpuDuration().orElseThrow().toMillis();
    }

    long residentMegabytes() throws IOException {
        return status("VmRSS") / 1024;
    }

    long threads() throws IOException {
        return status("Threads");
    }

    private long status(String field) throws IOException {
        String status = Files.readString(Path.of("/proc/" + process.pid() + "/status"));
        return Long.parseLong(status.replaceAll("(?s).*" + field + ":\\s*(\\d+).*", "$1"));
    }

    /** Every process whose home folder is that of {@code scratch}. */
    static List<Footprint> allOf(Scratch scratch) {
        return ProcessHandle.allProcesses()
                .map(Footprint::new)
                .filter(each -> each.read("environ").contains("HOME=" + scratch.home + "\0"))
                .toList();
    }

    /** Shared pages count by their share. */
    double proportionalMegabytes() {
        return read("smaps_rollup")
                .lines()
                .filter(line -> line.startsWith("Pss:"))
                .mapToDouble(line -> Long.parseLong(line.replaceAll("\\D", "")) / 1024.0)
                .sum();
    }

    private String read(String file) {
        try {
            return new String(Files.readAllBytes(Path.of("/proc/" + process.pid(), file)), UTF_8);
        } catch (IOException ended) {
            return "";
        }
    }

    /** Follows the CPU time of wick's processes, which is lost once one has ended. */
    static final class Peak {
        private final Map<Long, Double> millis = new ConcurrentHashMap<>();
        private final Cancellation closed = new Cancellation();

        Peak(Scratch scratch) {
            Threads.start("cpu watch", () -> {
                while (closed.sleep(Duration.ofMillis(20)) && Files.exists(scratch.home)) {
                    for (Footprint each : allOf(scratch)) {
                        if (each.read("cmdline").contains("dev.wick.Main")) {
                            each.process()
                                    .info()
                                    .totalCpuDuration()
                                    .ifPresent(time ->
                                            millis.merge(each.process().pid(), (double) time.toMillis(), Math::max));
                        }
                    }
                }
            });
        }

        double close() {
            closed.cancel();
            return millis.values().stream().mapToDouble(Double::doubleValue).sum();
        }
    }
}
