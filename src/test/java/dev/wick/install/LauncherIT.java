package dev.wick.install;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.testing.Await;
import dev.wick.testing.ModelServer;
import dev.wick.testing.Scratch;
import dev.wick.testing.Script;
import dev.wick.testing.Tmux;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.List;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import okhttp3.tls.HandshakeCertificates;
import okhttp3.tls.HeldCertificate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The shipped jar and launcher, headless. */
class LauncherIT {
    private final Scratch scratch = new Scratch();

    @BeforeEach
    void useThisJava() {
        scratch.variables.put("JAVA_HOME", System.getProperty("java.home"));
        scratch.variables.put(
                "XDG_CACHE_HOME", Path.of("target/test-cache").toAbsolutePath().toString());
    }

    @AfterEach
    void close() {
        scratch.close();
    }

    private Process start(List<String> command) throws IOException {
        return scratch.environment()
                .child(command)
                .directory(scratch.work.toFile())
                .redirectInput(new File("/dev/null"))
                .redirectErrorStream(true)
                .start();
    }

    private String output(List<String> command) throws IOException {
        return new String(start(command).getInputStream().readAllBytes(), UTF_8);
    }

    @ParameterizedTest
    @MethodSource("dev.wick.testing.Jdks#installed")
    void theShrunkJarSpeaksHttps(Path javaHome) throws Exception {
        scratch.variables.put("JAVA_HOME", javaHome.toString());
        HeldCertificate certificate = new HeldCertificate.Builder()
                .addSubjectAlternativeName("127.0.0.1")
                .build();
        KeyStore trusted = KeyStore.getInstance("JKS");
        trusted.load(null, null);
        trusted.setCertificateEntry("test", certificate.certificate());
        try (OutputStream out = Files.newOutputStream(scratch.work.resolve("trusted"))) {
            trusted.store(out, "secret".toCharArray());
        }
        try (ModelServer server = new ModelServer(new HandshakeCertificates.Builder()
                .heldCertificate(certificate)
                .build()
                .sslSocketFactory())) {
            assertThat(output(Tmux.command(server, "go"))).contains("an authority that wick does not know");
            scratch.variables.put("JAVA_TOOL_OPTIONS", "-Djavax.net.ssl.trustStore=trusted");
            assertThat(output(Tmux.command(server.then(Script.say("SECURE")), "go")))
                    .endsWith("SECURE\n");
        }
    }

    @ParameterizedTest
    @MethodSource("dev.wick.testing.Jdks#installed")
    void theShrunkJarReadsPagesAndSearches(Path javaHome) throws IOException {
        scratch.variables.put("JAVA_HOME", javaHome.toString());
        scratch.write("f", "needle");
        try (MockWebServer site = new MockWebServer();
                ModelServer server = new ModelServer()) {
            site.enqueue(new MockResponse.Builder()
                    .setHeader("Content-Type", "text/html")
                    .body("<p>a &amp; &eacute;")
                    .build());
            site.start();
            server.then(
                    Script.call("http_get", "url", site.url("/").toString())
                            .andCall("grep_files", "pattern", "\\p{Ll}e+d"),
                    Script.say("ok"));
            output(Tmux.command(server, "--allow-http", "go"));
            assertThat(server.results())
                    .satisfiesExactly(
                            page -> assertThat(page).endsWith("a & é"),
                            found -> assertThat(found).isEqualTo("f:1:needle"));
        }
    }

    @Test
    void aKilledSessionResumesAndALiveOneIsNotWrittenTwice() throws Exception {
        try (ModelServer server = new ModelServer()
                .then(
                        Script.bash("echo KEPT").andCall("bash", "command", "echo $$ >>pid; exec sleep 600"),
                        Script.say("RESUMED"))) {
            Process first = start(Tmux.command(server, "--yolo", "go"));
            Await.until(() -> scratch.read("pid").endsWith("\n"), () -> "the second command");
            String refusal = output(Tmux.command(server, "-c", "too"));
            first.destroyForcibly().waitFor();
            ProcessHandle.of(Long.parseLong(scratch.read("pid").strip())).ifPresent(ProcessHandle::destroyForcibly);
            assertThat(refusal).contains("another wick has this session open");
            assertThat(output(Tmux.command(server, "-c", "--yolo", "go on"))).endsWith("RESUMED\n");
            assertThat(server.results())
                    .satisfiesExactly(
                            kept -> assertThat(kept).startsWith("KEPT"),
                            lost -> assertThat(lost).contains("outcome unknown"));
            assertThat(scratch.read("pid")).hasLineCount(1);
        }
    }
}
