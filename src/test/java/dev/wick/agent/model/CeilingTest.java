package dev.wick.agent.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Json;
import dev.wick.config.Backends;
import dev.wick.config.ConfigException;
import dev.wick.config.ModelTable;
import dev.wick.config.Settings;
import dev.wick.os.file.SafeFiles;
import dev.wick.testing.Cli;
import dev.wick.testing.Script;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CeilingTest {
    private final Cli cli = new Cli();

    @BeforeEach
    void lowerTheCeiling() {
        cli.scratch.configure("{'contextCeiling': 20000}");
    }

    @AfterEach
    void close() {
        cli.close();
    }

    /** The reply has no usage, so wick's own estimate of the size counts. */
    private void step(int number, String text, String command) {
        Json function = Json.object(
                "name", "bash", "arguments", Json.object("command", command).toString());
        cli.server.thenRaw(Script.events(
                Script.delta(
                        "content",
                        text,
                        "tool_calls",
                        List.of(Json.object("index", 0, "id", "c" + number, "function", function))),
                Script.finish("tool_calls")));
    }

    private List<Json> messages(int request) {
        return cli.server.request(request).get("messages").items();
    }

    @Test
    void oldResultsGoToFilesInOneBatchAndAResumeSendsTheSameBytes() throws IOException {
        IntStream.range(0, 12).forEach(n -> step(n, "", "seq 1500; echo MARK$((" + n + " + 100))"));
        cli.server.then(Script.say("Done."), Script.say("Again."));
        cli.deepseek("--yolo", "THE TASK");
        List<String> results = cli.server.results();
        assertThat(results.get(0)).matches("\\[Old result of bash seq 1500.*: /\\S+\\.log]");
        assertThat(results.get(11)).contains("MARK111");
        assertThat(IntStream.range(1, 13)
                        .filter(n ->
                                !messages(n).subList(0, messages(n - 1).size()).equals(messages(n - 1))))
                .hasSize(1);

        Path kept = Path.of(results.get(0).replaceFirst(".*: (/\\S+)]", "$1"));
        SafeFiles.deleteTree(kept.getParent());
        cli.deepseek("-c", "more");
        assertThat(messages(13)).startsWith(messages(12).toArray(Json[]::new));
        assertThat(Files.readString(kept))
                .as("an expired file comes back from the log")
                .contains("\n750\n", "MARK100");
    }

    @Test
    void aSummaryFollowsOnTheCachedPrefixIfThatIsNotEnough() throws IOException {
        IntStream.range(0, 2)
                .forEach(n -> step(
                        n,
                        IntStream.range(0, 3600)
                                .mapToObj(word -> "word" + n + word)
                                .collect(Collectors.joining(" ")),
                        "echo " + n));
        cli.server.then(Script.say("SUMMARY"), Script.say("Done."));
        assertThat(cli.deepseek("--yolo", "THE TASK").status()).isZero();
        assertThat(cli.server.request(2).get("tools"))
                .isEqualTo(cli.server.request(1).get("tools"));
        assertThat(messages(2)).startsWith(messages(1).toArray(Json[]::new));
        assertThat(cli.server.task()).contains("THE TASK", "SUMMARY");
        assertThat(Files.readString(Path.of(cli.server.task().replaceFirst("(?s).*They are in (\\S+).*", "$1"))))
                .contains("word01800");
    }

    @ParameterizedTest
    @CsvSource({"glm, glm-5.4, 95000", "deepseek, deepseek-flash, 154000", "deepseek, unknown, 150000"})
    void theCeilingFollowsFromThePrices(String backend, String model, long ceiling) throws ConfigException {
        Settings settings = new Settings(Json.ABSENT, List.of());
        assertThat(new ModelTable(settings)
                        .find(
                                new Backends(settings, cli.scratch.environment().with("ZAI_API_KEY", Cli.KEY))
                                        .resolve(backend, ""),
                                model)
                        .ceiling())
                .isEqualTo(ceiling);
    }

    @Test
    void onlyServicesThatTakeACacheKeyGetOneAndItStays() {
        cli.server.then(Script.bash("true"), Script.say("ok"), Script.say("ok"));
        cli.on("responses", "--yolo", "go");
        cli.deepseek("go");
        assertThat(cli.server.request(0).get("prompt_cache_key").text())
                .isNotEmpty()
                .isEqualTo(cli.server.request(1).get("prompt_cache_key").text());
        assertThat(cli.server.request(2).get("prompt_cache_key").isPresent()).isFalse();
    }

    @Test
    void aCutDiffListsItsFilesAndAPdfNamesItsReader() {
        cli.scratch.write("a b.pdf", "%PDF-1.4\nplain so far");
        List<String> results = cli.results(
                "--yolo",
                Script.bash("for f in one two three; do echo \"diff --git a/$f b/$f\"; seq 5000; done"),
                Script.call("read_file", "path", "a b.pdf"));
        assertThat(results.get(0)).contains("[The diff covers: one, two, three]");
        assertThat(results.get(1)).contains("pdftotext -layout 'a b.pdf' -");
    }

    @Test
    void aNotebookKeepsItsSourceAndItsLineNumbers() {
        Json output = Json.object(
                "data",
                Json.object(
                        "image/png",
                        Collections.nCopies(3000, "QUJD\n"),
                        "text/plain",
                        IntStream.range(0, 900).mapToObj(n -> "row" + n + "\n").toList()));
        String text = Json.object(
                        "cells",
                        List.of(Json.object("outputs", List.of(output)), Json.object("source", List.of("plot(9)"))))
                .pretty()
                .replace("\", \"", "\",\n\"");
        cli.scratch.write("a.ipynb", text);
        long line = text.substring(0, text.indexOf("plot(9)")).lines().count();
        List<String> results = cli.results(
                "--yolo",
                Script.call("read_file", "path", "a.ipynb"),
                Script.call("read_file", "path", "a.ipynb", "offset", 50, "limit", 1),
                Script.call("edit_file", "path", "a.ipynb", "old_string", "plot(9)", "new_string", "plot(8)"));
        assertThat(results.get(0))
                .containsPattern("\n" + line + "\t.*plot\\(9\\)")
                .contains("row1")
                .doesNotContain("QUJD", "row899")
                .hasSizeLessThan(2500);
        assertThat(results.get(1)).contains("QUJD");
        assertThat(cli.scratch.read("a.ipynb")).isEqualTo(text.replace("plot(9)", "plot(8)"));
    }
}
