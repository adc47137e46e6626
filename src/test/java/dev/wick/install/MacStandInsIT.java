package dev.wick.install;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.testing.Cli;
import dev.wick.testing.Scratch;
import dev.wick.testing.Script;
import dev.wick.testing.Tmux;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The shipped wick among programs that behave as those of macOS are said to. No test has run on a Mac. */
class MacStandInsIT {
    private final Cli cli = new Cli();
    private final Scratch scratch = cli.scratch;

    /** PATH gets every program of this machine, but for those that macOS lacks or has in another form. */
    @BeforeEach
    void lookLikeAMac() throws IOException {
        Tmux.need("perl");
        Path perl = scratch.environment().program("perl").orElseThrow();
        Path env = scratch.environment().program("env").orElseThrow();
        scratch.program("perl", "[ \"${LC_ALL:-$LANG}\" != C.UTF-8 ] || exit 9\nexec '" + perl + "' \"$@\"");
        scratch.program("env", "case $1 in --*) exit 1 ;; esac\nexec '" + env + "' \"$@\"");
        Path bin = scratch.program("sandbox-exec", "printf %s \"$2\" >\"$HOME/profile\"\nshift 2\nexec \"$@\"")
                .getParent();
        for (String folder : System.getenv("PATH").split(File.pathSeparator, -1)) {
            for (File program : Objects.requireNonNullElse(new File(folder).listFiles(), new File[0])) {
                Path link = bin.resolve(program.getName());
                if (!List.of("setsid", "bwrap").contains(program.getName())
                        && !Files.exists(link, LinkOption.NOFOLLOW_LINKS)) {
                    Files.createSymbolicLink(link, program.toPath());
                }
            }
        }
        scratch.variables.putAll(Map.of("PATH", bin.toString(), "LANG", "C.UTF-8"));
    }

    @AfterEach
    void close() {
        cli.close();
    }

    @Test
    void theScreenOpensThoughPerlDiesUnderTheLaunchersLocale() throws Exception {
        cli.server.then(Script.call("read_file", "path", "灯.txt"), Script.say("All read."));
        scratch.write("灯.txt", "teal");
        try (Tmux tmux = Tmux.wick(scratch, cli.server, 100, 30)) {
            tmux.say("go").see("All read.");
        }
        assertThat(cli.server.results().get(0)).contains("teal");
    }

    @ParameterizedTest
    @CsvSource({"C.UTF-8,C.UTF-8", ",unset"})
    void aCommandGetsItsOwnSessionAndTheUsersLocale(String locale, String seen) {
        if (locale != null) {
            scratch.variables.put("LC_ALL", locale);
        }
        cli.server.then(Script.bash("echo \"${LC_ALL-unset}\"; kill -s 0 -- -$$ && echo leader"), Script.say("Done."));
        cli.deepseek("--yolo", "go");
        assertThat(cli.server.results().get(0)).startsWith(seen + "\nleader");
    }

    @Test
    void theSeatbeltProfileNamesRealPaths() throws IOException {
        Path keys = scratch.write("../../elsewhere/keys/id", "").getParent();
        Path hooks = scratch.write("../../elsewhere/git/config", "").getParent();
        Files.createSymbolicLink(scratch.home.resolve(".ssh"), keys);
        Files.createSymbolicLink(scratch.work.resolve(".git"), hooks);
        scratch.variables.put(
                "HOME",
                Files.createSymbolicLink(scratch.root.resolve("link"), scratch.home)
                        .toString());
        cli.server.then(Script.say("Done."));
        assertThat(cli.deepseek("--sandbox", "go").status()).isZero();
        String[] parts = scratch.read("../profile").split("\\(deny file-read\\*", 2);
        assertThat(parts[0].substring(parts[0].lastIndexOf("(deny file-write*")))
                .contains("\"" + hooks + "\"");
        assertThat(parts[1]).contains("\"" + keys + "\"", "\"" + scratch.home.resolve(".aws") + "\"");
    }
}
