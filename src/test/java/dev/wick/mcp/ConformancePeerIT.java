package dev.wick.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.os.Programs;
import dev.wick.testing.Peers;
import dev.wick.testing.Scratch;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The official suite's client scenarios, but for those of optional extensions. A client that does nothing passes 0 of 0, so the counts matter. */
class ConformancePeerIT {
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
        "json-schema-2020-12-preservation,9",
        "auth/metadata-default,19",
        "auth/metadata-var1,19",
        "auth/metadata-var2,19",
        "auth/metadata-var3,19",
        "auth/basic-cimd,14",
        "auth/pre-registration,14",
        "auth/scope-from-www-authenticate,15",
        "auth/scope-from-scopes-supported,15",
        "auth/scope-omitted-when-undefined,15",
        "auth/scope-step-up,26",
        "auth/scope-retry-limit,28",
        "auth/token-endpoint-auth-basic,20",
        "auth/token-endpoint-auth-post,20",
        "auth/token-endpoint-auth-none,20",
        "auth/resource-mismatch,2",
        "auth/offline-access-scope,12",
        "auth/offline-access-not-supported,14",
        "auth/authorization-server-migration,28",
        "auth/iss-supported,14",
        "auth/iss-not-advertised,14",
        "auth/iss-supported-missing,8",
        "auth/iss-wrong-issuer,8",
        "auth/iss-unexpected,8",
        "auth/iss-normalized,8",
        "auth/metadata-issuer-mismatch,3",
        "auth/2025-03-26-oauth-metadata-backcompat,13",
        "auth/2025-03-26-oauth-endpoint-fallback,8"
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
            assertThat(result.output() + result.errors())
                    .contains("Passed: " + checks + "/" + checks + ", 0 failed, 0 warnings");
        }
    }
}
