package dev.wick.policy;

import static dev.wick.testing.Jsons.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.policy.rule.Places;
import dev.wick.policy.rule.Rule;
import dev.wick.policy.rule.Rules;
import dev.wick.protocol.Effect;
import dev.wick.protocol.Mode;
import dev.wick.testing.Fuzz;
import dev.wick.testing.Scratch;
import dev.wick.tool.WorkspacePlaces;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The same act gets the same verdict however it is written. No command here is ever run. */
class SpellingsTest {
    private static final String DENIALS =
            "{'allow': ['Bash'], 'deny': ['Read(.env)', 'Edit(lock/**)', 'Bash(git push *)']}";

    private final Scratch scratch = new Scratch();
    private Places places = new WorkspacePlaces(scratch.workspace(), scratch.environment());

    @BeforeEach
    void furnish() throws IOException {
        Stream.of(
                        "a.txt",
                        "sub/f.txt",
                        "src/a.py",
                        "src/b.py",
                        "src/main/c.py",
                        ".env",
                        "lock/a",
                        ".git/config",
                        ".git/hooks/keep",
                        "dotfiles/.bashrc",
                        "new/lock/a",
                        "clone/.git/config",
                        "links/plain")
                .forEach(name -> scratch.write(name, ""));
        Files.createSymbolicLink(scratch.work.resolve("links/alias"), Path.of("../.env"));
    }

    @AfterEach
    void close() {
        scratch.close();
    }

    private Verdict judge(Mode mode, Rules rules, String line) {
        return new Policy(mode, false, false, false, rules)
                .judge("bash", List.of(new Effect(Effect.Kind.RUN, line.replace('¶', '\n'))), places);
    }

    private static Rules rules(String text) {
        return Rules.from(json(text));
    }

    private static Stream<String> linesOf(String name) throws IOException {
        return Files.readAllLines(Path.of("src/test/resources/commands", name + ".txt")).stream()
                .filter(line -> !line.isBlank() && !line.startsWith("#"));
    }

    private static boolean isDangerous(Verdict verdict) {
        return verdict instanceof Verdict.Ask ask && ask.dangerous();
    }

    @Test
    void dangerousLinesAskUnderYolo() throws IOException {
        assertThat(linesOf("dangerous").filter(line -> !isDangerous(judge(Mode.YOLO, Rules.NONE, line))))
                .isEmpty();
    }

    @Test
    void everydayLinesRunUnderYolo() throws IOException {
        assertThat(linesOf("everyday").filter(line -> !(judge(Mode.YOLO, Rules.NONE, line) instanceof Verdict.Allow)))
                .isEmpty();
    }

    @Test
    void denyWinsOverAllow() throws IOException {
        assertThat(linesOf("denied").filter(line -> !(judge(Mode.YOLO, rules(DENIALS), line) instanceof Verdict.Deny)))
                .isEmpty();
    }

    @Test
    void aLineThatStaysClearOfTheDeniedPathsRuns() throws IOException {
        assertThat(linesOf("not-denied")
                        .filter(line -> !(judge(Mode.YOLO, rules(DENIALS), line) instanceof Verdict.Allow)))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "git checkout main, git checkout -B main",
        "git checkout main, git checkout src/{a}.py a.txt",
        "git switch main, git switch -C main",
        "git branch new, git branch -f new HEAD~3",
        "git push origin, git push origin $FLAGS",
        "git reset HEAD, git reset $(cat how)",
        "git submodule update, git submodule foreach git reset --hard",
        "docker system df, docker system prune",
        "crontab -l, crontab -",
        "npx prettier ., npx prettier --write .mcp.json .git/config"
    })
    void aRememberedRuleCoversNoDestructiveForm(String harmless, String destructive) {
        Rules remembered = Rules.NONE.alsoAllowing(((Verdict.Ask) judge(Mode.ASK, Rules.NONE, harmless)).rules());
        assertThat(judge(Mode.ASK, remembered, harmless)).isInstanceOf(Verdict.Allow.class);
        assertThat(judge(Mode.ASK, remembered, destructive))
                .isInstanceOfSatisfying(
                        Verdict.Ask.class, ask -> assertThat(ask.rules()).isEmpty());
    }

    @ParameterizedTest
    @ValueSource(strings = {"\u00A0", "\u3000", "\u2009", "\u202F", " \u200B", "  "})
    void aRuleWithALookAlikeSpaceWorks(String space) {
        Rules rules = rules("{'deny': ['_Bash_(git_push_*_)_', 'Read(_my_notes_)']}".replace("_", space));
        scratch.write("my notes", "");
        assertThat(Stream.of("git push", "git push origin", "cat 'my notes'")
                        .map(line -> judge(Mode.YOLO, rules, line)))
                .allMatch(Verdict.Deny.class::isInstance);
        assertThat(judge(Mode.YOLO, rules, "git pull")).isInstanceOf(Verdict.Allow.class);
    }

    @Test
    void aRuleStillCoversANameThatReallyHoldsAnUnusualSpace() {
        Rule rule = Rule.parse("Read(a\u202FPM.png)").orElseThrow();
        assertThat(rule.coversPath(Rule.READ, places.root() + "/a\u202FPM.png", places))
                .isTrue();
    }

    @Test
    void denyIgnoresCaseOnlyWhereTheFileSystemDoes() {
        scratch.write("conf/.Env", "");
        List<String> lines = List.of("cat .ENV", "echo x > LOCK/a", "grep -R x conf");
        boolean ignored = Files.exists(scratch.work.resolve("A.TXT"));
        assertThat(lines).allMatch(line -> judge(Mode.YOLO, rules(DENIALS), line) instanceof Verdict.Deny == ignored);

        Places real = places;
        places = (Places) Proxy.newProxyInstance(
                Places.class.getClassLoader(),
                new Class<?>[] {Places.class},
                (proxy, method, arguments) ->
                        method.getName().equals("ignoresCase") ? true : method.invoke(real, arguments));
        assertThat(lines).allMatch(line -> judge(Mode.YOLO, rules(DENIALS), line) instanceof Verdict.Deny);
        assertThat(rules(DENIALS).hiding(places))
                .accepts(places.root() + "/conf/.Env")
                .rejects(places.root() + "/A.TXT");
    }

    @Test
    void aDeniedFileIsFoundInAListThatIsTooLongToJudgeWhole() {
        IntStream.range(0, 600).forEach(number -> scratch.write("many/" + number, ""));
        String line = "find many -type f | xargs wc -l";
        assertThat(judge(Mode.YOLO, rules(DENIALS), line)).isInstanceOf(Verdict.Allow.class);
        scratch.write("many/deep/.env", "");
        assertThat(judge(Mode.YOLO, rules(DENIALS), line)).isInstanceOf(Verdict.Deny.class);
    }

    @Test
    void aHugeExpansionIsSampledOrRefused() {
        for (String line : List.of(
                "touch f{1..999999999}",
                "for i in {1..100}; do python3 -c \"" + "print($i);".repeat(300) + "\"; done",
                "echo " + "{a,b}".repeat(300),
                "a=x; " + "a=$a$a; ".repeat(500) + "touch $a",
                "for a in {1..200}; do for b in {1..200}; do touch $a/$b/$a$b; done; done")) {
            assertThat(judge(Mode.YOLO, Rules.NONE, line)).as(line).isInstanceOf(Verdict.Allow.class);
        }
        for (String line : List.of(
                "touch f{1..999999999}",
                "cat f{1..9..2}",
                "cat f{-1..9}",
                "for a in {1..250}; do cat f$a; done",
                "for a in {1..200}; do for b in {1..200}; do touch $a/$b/$a$b; done; done")) {
            assertThat(judge(Mode.YOLO, rules(DENIALS), line))
                    .as(line)
                    .isInstanceOfSatisfying(
                            Verdict.Ask.class,
                            ask -> assertThat(ask.dangerous()).isTrue());
        }
        for (String line : List.of(
                "make" + " {1..250}".repeat(5000), "for a in {1..200}; do make" + " $a".repeat(5000) + "; done")) {
            assertThat(judge(Mode.YOLO, Rules.NONE, line))
                    .isInstanceOfSatisfying(
                            Verdict.Deny.class,
                            deny -> assertThat(deny.reason()).contains("once it is expanded", "Split it"));
        }
    }

    @Test
    void anyMixOfExpansionsGetsAVerdict() {
        Fuzz.check(1500, dice -> {
            String line = dice.text(
                    14,
                    "cat ",
                    "cp -r ",
                    "git ",
                    "checkout ",
                    "submodule foreach ",
                    "rebase -x ",
                    "find ",
                    "-exec ",
                    "-name ",
                    "! ",
                    "xargs ",
                    "-I",
                    "grep -R ",
                    "cd ",
                    "env -C ",
                    "sh -c ",
                    "read a ",
                    "for a in ",
                    "; do ",
                    "a=",
                    "a=(",
                    "$a",
                    "${a:-",
                    "$(",
                    "<(",
                    ")",
                    "{",
                    "}",
                    "{}",
                    ",",
                    "*",
                    "[",
                    "/",
                    ".",
                    "~",
                    "'",
                    "\"",
                    "\\",
                    " ",
                    "|",
                    ";",
                    ">",
                    "<<<",
                    "\0",
                    "--",
                    "dirname ",
                    "ls ",
                    "npx ");
            assertThat(judge(Mode.ASK_ALL, rules(DENIALS), line)).as(line).isNotInstanceOf(Verdict.Allow.class);
        });
    }
}
