package dev.wick.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.testing.Cli;
import dev.wick.testing.Fuzz;
import dev.wick.testing.LogDamage;
import dev.wick.testing.Script;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;

class DamagedLogTest {
    @Test
    void aDamagedLogLeadsToARequestThatEveryApiTakes() throws IOException {
        List<String> log = Files.readAllLines(SessionTest.FIXTURE);
        try (Cli cli = new Cli()) {
            cli.server.then(Script.say("first"));
            cli.deepseek("start");
            Fuzz.check(60, dice -> {
                Files.write(cli.scratch.logs().get(0), LogDamage.applyTo(log, dice));
                cli.server.then(Script.say("RESUMED"));
                Cli.Result result = cli.on(dice.pick("anthropic", "deepseek", "responses"), "-c", "go on");
                assertThat(result.out()).as(result.err()).isEqualTo("RESUMED\n");
            });
        }
    }
}
