package dev.wick.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Json;
import dev.wick.testing.Cli;
import dev.wick.testing.ModelServer;
import dev.wick.testing.Script;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LanguageTest {
    private static final Map<String, String> SCRIPTS =
            Map.of("zh", "用法", "ja", "\\p{IsHiragana}", "en", "^\\P{IsHan}*$");

    private final Cli cli = new Cli();

    @AfterEach
    void close() {
        cli.close();
    }

    @ParameterizedTest
    @CsvSource({
        // LANG, LC_MESSAGES, LC_ALL, the setting, --lang, and the language that wins
        "zh_CN.UTF-8, '', '',,, zh",
        "zh_CN.UTF-8, ja_JP.UTF-8, '',,, ja",
        "zh_CN.UTF-8, ja_JP.UTF-8, C,,, en",
        "'', '', ja_JP.eucJP, zh,, zh",
        "zh_CN.UTF-8, '', '', zh, en, en",
        "de_DE.UTF-8, '', '',,, en"
    })
    void theFlagWinsOverTheSettingAndThatOverTheLocale(
            String lang, String messages, String all, String setting, String flag, String expected) throws IOException {
        cli.scratch.variables.putAll(Map.of("LANG", lang, "LC_MESSAGES", messages, "LC_ALL", all));
        Path folder = Files.createDirectories(cli.scratch.environment().configFolder());
        Files.writeString(
                folder.resolve("config.json"), Json.object("language", setting).toString());
        Cli.Result help = flag == null ? cli.run("--help") : cli.run("--help", "--lang", flag);
        assertThat(help.out()).containsPattern(SCRIPTS.get(expected));
    }

    @Test
    void anUnknownLanguageIsRefusedWithTheChoices() {
        Cli.Result result = cli.deepseek("--lang", "klingon", "go");
        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err()).contains("klingon", "en, ja, zh");
    }

    @Test
    void theModelAndProgramsGetTheSameInEveryLanguage() {
        List<String> requests = new ArrayList<>();
        List<String> outputs = new ArrayList<>();
        List<String> errors = new ArrayList<>();
        for (String language : List.of("en", "zh", "ja")) {
            cli.server.then(Script.bash("rm -rf build").andCall("list_dir", "path", "missing"));
            cli.server.then(ModelServer.error(402, "Insufficient Balance"));
            Cli.Result result = cli.deepseek("--lang", language, "--output-format", "stream-json", "go @nothing.txt");
            assertThat(result.status()).isEqualTo(1);
            requests.add(cli.server.last().toString().replaceAll("\"\\w*id\":[^,}]+", ""));
            outputs.add(result.out().replaceAll("\"(time|millis|\\w*id)\":[^,}]+", ""));
            errors.add(result.err());
        }
        assertThat(requests).containsOnly(requests.get(0));
        assertThat(outputs).containsOnly(outputs.get(0));
        assertThat(outputs.get(0))
                .contains("rm deletes files", "was not attached")
                .doesNotContain("_phrase");
        assertThat(errors.get(0)).contains("deletes files", "was not attached");
        assertThat(errors.subList(1, 3))
                .allSatisfy(text ->
                        assertThat(text).containsPattern("\\p{IsHan}").doesNotContain("deletes files", "attached"));
    }
}
