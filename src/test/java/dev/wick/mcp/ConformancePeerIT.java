package dev.wick.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.os.process.Programs;
import dev.wick.testing.Peers;
import dev.wick.testing.Scratch;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The official suite's client scenarios that need no OAuth. A client that does nothing passes 0 of 0, so the counts matter. */
class ConformancePeerIT {
    /** The table in docs/mcp.md. */
    @ParameterizedTest
    @CsvSource({
        "initialize,1",
        "tools_call,2",
        "elicitation-sep1034-client-defaults,5",
        "sse-retry,3",
        "request-metadata,6",
        "sep-2322-client-request-state,5",
        "http-standard-headers,4",
        "http-custom-headers,18",
        "http-invalid-tool-headers,12",
        "json-schema-ref-no-deref,1",
        "json-schema-2020-12-preservation,9"
    })
    void passes(String scenario, int checks) {
        try (Scratch scratch = new Scratch()) {
            scratch.variables.putAll(Map.of("CLASSPATH", System.getProperty("java.class.path"), "NO_COLOR", "1"));
            String client = Path.of(System.getProperty("java.home"), "bin", "java") + " -XX:TieredStopAtLevel=1 "
                    + ConformanceClient.class.getName();
            Programs.Result result = Programs.run(
                    scratch.environment(),
                    Peers.nodeOnLoopback(
                            Peers.module("@modelcontextprotocol/conformance/dist/index.js"),
                            "client",
                            "--command",
                            client,
                            "--scenario",
                            scenario,
                            "--timeout",
                            "60000",
                            "-o",
                            scratch.work.toString()),
                    "",
                    Duration.ofMinutes(2));
            assertThat(result.output() + result.errors()).contains("Passed: " + checks + "/" + checks + ", 0 failed");
        }
    }
}
