package dev.wick.install;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.wick.testing.ModelServer;
import dev.wick.testing.Run;
import dev.wick.testing.Scratch;
import dev.wick.testing.Script;
import dev.wick.testing.Tmux;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.imageio.ImageIO;
import okhttp3.tls.HandshakeCertificates;
import okhttp3.tls.HeldCertificate;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The tarball with a Java of its own: read-only, in a folder with a space, behind a link, and with no other Java in sight. */
@EnabledIfSystemProperty(named = "wick.standalone", matches = "true", disabledReason = "this build has no -Pstandalone")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class StandaloneIT {
    private static final String VERSION = System.getProperty("wick.version");

    private final Scratch scratch = new Scratch();
    private final Path prefix = scratch.root.resolve("my apps");
    private final Path wick = scratch.root.resolve("programs/wick");

    @BeforeAll
    void unpack() throws Exception {
        Files.createDirectory(prefix);
        assertThat(Run.of(scratch, "tar", "-xzf", tarball(), "--strip-components=1", "-C", prefix))
                .isEqualTo(new Run(0, ""));
        Run.of(scratch, "chmod", "-R", "a-w", prefix);
        Path programs = Files.createDirectory(scratch.root.resolve("programs"));
        Files.createSymbolicLink(wick, prefix.resolve("bin/wick"));
        for (String folder : List.of("/usr/bin", "/bin")) {
            for (File program : new File(folder).listFiles((parent, name) -> !name.startsWith("java"))) {
                Path link = programs.resolve(program.getName());
                if (!Files.isSymbolicLink(link)) {
                    Files.createSymbolicLink(link, program.toPath());
                }
            }
        }
        scratch.variables.put("PATH", programs.toString());
        assertThat(scratch.environment().program("java")).isEmpty();
        assertThat(Run.of(scratch, wick, "--version")).isEqualTo(new Run(0, "wick " + VERSION + "\n"));
        ArchiveIT.awaitArchives(scratch.home.resolve(".cache/wick").toFile(), 1);
    }

    @AfterAll
    void close() throws Exception {
        Run.of(scratch, "chmod", "-R", "u+w", prefix);
        scratch.close();
    }

    @Test
    void isAtMostThirtyMegabytes() throws Exception {
        assumeTrue(System.getProperty("noShrink") == null, "this build does not shrink the jar");
        assertThat(Files.size(tarball())).isLessThanOrEqualTo(30_000_000);
    }

    @Test
    void startsFromItsArchive() throws Exception {
        ArchiveIT.assertUsesArchive(scratch, wick);
    }

    @Test
    void prefersItsOwnJavaToJavaHome() throws Exception {
        assertThat(scratch.write("other/bin/java", "#!/bin/sh\nexit 1\n")
                        .toFile()
                        .setExecutable(true))
                .isTrue();
        assertThat(Run.of(scratch, "env", "JAVA_HOME=other", wick, "--version").status())
                .isZero();
    }

    @Test
    void speaksHttpsAndKnowsThePublicAuthorities() throws Exception {
        File authorities =
                prefix.resolve("lib/wick/runtime/lib/security/cacerts").toFile();
        assertThat(KeyStore.getInstance(authorities, (char[]) null).size()).isGreaterThan(50);
        HeldCertificate certificate = new HeldCertificate.Builder()
                .addSubjectAlternativeName("127.0.0.1")
                .build();
        scratch.write("ca.pem", certificate.certificatePem());
        try (ModelServer server = new ModelServer(new HandshakeCertificates.Builder()
                .heldCertificate(certificate)
                .build()
                .sslSocketFactory())) {
            assertThat(ask(server).output()).contains("an authority that wick does not know");
            assertThat(ask(server.then(Script.say("SECURE")), "SSL_CERT_FILE=ca.pem")
                            .output())
                    .endsWith("SECURE\n");
        }
    }

    @Test
    void readsLegacyEncodingsAndRunsCommands() throws Exception {
        scratch.write("zh", "这是中文的注释".getBytes(Charset.forName("GBK")));
        scratch.write("ja", "これは日本語です".getBytes(Charset.forName("windows-31j")));
        try (ModelServer server = new ModelServer()) {
            server.then(
                    Script.bash("echo ran $((6 * 7))")
                            .andCall("read_file", "path", "zh", "encoding", "GBK")
                            .andCall("read_file", "path", "ja", "encoding", "Shift_JIS"),
                    Script.say("ok"));
            ask(server);
            assertThat(String.join("\n", server.results())).contains("ran 42", "这是中文的注释", "これは日本語です");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"png", "jpeg", "gif"})
    void scalesPicturesDownThoughItHasNoWindows(String format) throws Exception {
        ImageIO.write(
                new BufferedImage(4000, 100, BufferedImage.TYPE_INT_RGB),
                format,
                scratch.work.resolve("wide." + format).toFile());
        try (ModelServer server =
                new ModelServer().then(Script.call("read_file", "path", "wide." + format), Script.say("ok"))) {
            ask(server, "DISPLAY=none");
            Matcher sent =
                    Pattern.compile("base64,([^\"]+)").matcher(server.last().toString());
            assertThat(sent.find()).as(server.results().toString()).isTrue();
            assertThat(ImageIO.read(new ByteArrayInputStream(Base64.getDecoder().decode(sent.group(1))))
                            .getWidth())
                    .isEqualTo(2000);
        }
    }

    private Run ask(ModelServer server, String... variables) throws Exception {
        List<String> command = new ArrayList<>(Tmux.command(server, "--yolo", "go"));
        command.set(0, wick.toString());
        command.addAll(0, List.of(variables));
        command.add(0, "env");
        return Run.of(scratch, command.toArray());
    }

    private Path tarball() throws Exception {
        String system = Run.of(scratch, "uname", "-sm")
                .output()
                .strip()
                .toLowerCase(Locale.ROOT)
                .replace(' ', '-');
        return Path.of("target/wick-" + VERSION + "-" + system + ".tar.gz").toAbsolutePath();
    }
}
