package dev.wick.dev;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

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
}
