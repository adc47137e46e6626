package dev.wick.policy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.os.file.Workspace;
import dev.wick.policy.rule.Places;
import dev.wick.policy.rule.Rules;
import dev.wick.protocol.Effect;
import dev.wick.protocol.Mode;
import dev.wick.testing.Scratch;
import dev.wick.tool.WorkspacePlaces;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What runs unasked, what is offered to be remembered, and what plan mode asks. No command here is ever run. */
class AskLessTest {
    private static final Policy ASK = new Policy(Mode.ASK, false, false, false, Rules.NONE, true);
    private final Scratch scratch = new Scratch();
    private final Workspace workspace = scratch.workspace();
    private Places places = new WorkspacePlaces(workspace, scratch.environment());

    @BeforeEach
    void furnish() throws IOException {
        Stream.of(
                        "a.txt",
                        "src/a.py",
                        "src/main/c.py",
                        "links/b.py",
                        "away/x",
                        "indirect/x",
                        "pinned/rust-toolchain.toml",
                        "pinned/sub/x",
                        "../lib/src/x",
                        "../lib/.env")
                .forEach(name -> scratch.write(name, ""));
        link("links/deep", "../src/main");
        link("links/self", ".");
        link("away/out", "../../lib");
        link("indirect/on", "../away");
    }

    @AfterEach
    void close() {
        scratch.close();
    }

    private void link(String name, String target) throws IOException {
        Files.createSymbolicLink(scratch.work.resolve(name), Path.of(target));
    }

    private Verdict run(Policy policy, String line) {
        return access(policy, Effect.Kind.RUN, line.replace('¶', '\n'));
    }

    private Verdict access(Policy policy, Effect.Kind kind, String target) {
        return policy.judge("bash", List.of(new Effect(kind, target)), places);
    }

    private static String kind(Verdict verdict) {
        return verdict.getClass().getSimpleName();
    }

    private static Stream<String> linesOf(String name) throws IOException {
        return Files.readAllLines(Path.of("src/test/resources/commands", name + ".txt")).stream()
                .filter(line -> !line.startsWith("#"));
    }

    @Test
    void everydayReadsRunUnasked() throws IOException {
        assertThat(linesOf("reads")
                        .filter(line -> !run(ASK, line).equals(new Verdict.Allow(Phrase.phrase("read-only"), true))))
                .isEmpty();
    }

    @Test
    void theirLookAlikesAsk() throws IOException {
        assertThat(linesOf("not-reads").filter(line -> !(run(ASK, line) instanceof Verdict.Ask)))
                .isEmpty();
    }

    @Test
    void cdGoesUpFromTheNameThatTheShellInherits() throws IOException {
        scratch.write("../far/project/x", "");
        link("../far/alias", "../project");
        assertThat(run(ASK, "cd ../project && ls")).isInstanceOf(Verdict.Allow.class);
        scratch.variables.put("PWD", scratch.home + "/far/alias");
        places = new WorkspacePlaces(workspace, scratch.environment());
        assertThat(run(ASK, "cd ../project && ls")).isInstanceOf(Verdict.Ask.class);
        assertThat(run(ASK, "cd src && cd .. && ls")).isInstanceOf(Verdict.Allow.class);
    }

    @Test
    void aCdMayFailOnceSomethingHasChangedTheFiles() {
        Policy policy = ASK.with(Rules.NONE.alsoAllowing(List.of("Bash(make *)")));
        assertThat(run(policy, "make clean; cd src; cd ..; ls")).isInstanceOf(Verdict.Ask.class);
        assertThat(run(policy, "make clean; cd src && make && cd .. && ls")).isInstanceOf(Verdict.Allow.class);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '#',
            value = {
                "python -m pytest -q tests#Bash(python -m pytest *)",
                ".venv/bin/python3 -m pip install x#Bash(.venv/bin/python3 -m pip install *)",
                "uv run pytest tests#Bash(uv run pytest *)",
                "uv run --with x --frozen python -m pytest#Bash(uv run --with x --frozen python -m pytest *)",
                "uv run python tools/gen.py -v#Bash(uv run python tools/gen.py *)",
                "uv run --odd x pytest#Bash(uv run --odd x pytest)",
                "uv --quiet run pytest#Bash(uv --quiet run pytest)",
                "uv run timeout 5 x#Bash(uv run timeout 5 x)",
                "uv run#Bash(uv run)",
                "uv run $tool#''",
                "poetry run ruff check .#Bash(poetry run ruff check *)",
                "npx -y tsc --noEmit#Bash(npx -y tsc *)",
                "npm run test:unit -- -u#Bash(npm run test:unit *)",
                "npm test#Bash(npm test *)",
                "python -c pass#Bash(python -c pass)",
                "docker run image x#Bash(docker run image x)",
                "docker compose up -d#Bash(docker compose up *)",
                "gh pr view 3#Bash(gh pr view *)",
                "make -j4#Bash(make *)",
                "$HOME/.cargo/bin/cargo build#Bash(~/.cargo/bin/cargo build *)",
                "echo x >a.txt#Edit(./**)",
                "echo x >src/main/y#Edit(src/**)",
                "echo x >../lib/src/y#Edit(/HOME/lib/src/**)",
                "cat ../lib/src/x#Read(/HOME/lib/src/**)",
                "ls ../lib#Read(/HOME/lib/**)",
                "cat ~/notes#Read(/HOME/notes)",
                "cat ~/.aws/config#Read(/HOME/.aws/config)",
                "ls ~#''"
            })
    void theOfferedRuleIsAsWideAsIsMeantAndAllowsTheCall(String line, String offered) {
        List<String> rules = ((Verdict.Ask) run(ASK, line)).rules();
        assertThat(String.join(" ", rules)).isEqualTo(offered.replace("/HOME", "/" + scratch.home));
        assertThat(kind(run(ASK.with(Rules.NONE.alsoAllowing(rules)), line)))
                .isEqualTo(rules.isEmpty() ? "Ask" : "Allow");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Bash", "Bash(*)", "Bash(git *)", "Bash(git push $FLAGS)"})
    void noRememberedRuleIsWideEnoughForADestructiveForm(String rule) {
        Policy policy = ASK.with(Rules.NONE.alsoAllowing(List.of(rule)));
        assertThat(Stream.of("git push -f", "git push $FLAGS", "rm a.txt").map(line -> run(policy, line)))
                .allMatch(Verdict.Ask.class::isInstance);
    }

    @ParameterizedTest
    @CsvSource({
        "RUN,ls,Allow",
        "RUN,echo x >a.txt,Allow",
        "RUN,touch m,Ask",
        "RUN,echo x >rust-toolchain; cargo -V,Ask",
        "RUN,echo x >../m,Ask",
        "WRITE,src/new,Allow",
        "WRITE,away/out/x,Ask",
        "WRITE,.git/config,Ask",
        "FETCH,https://a.test,Ask"
    })
    void acceptEditsAddsOnlyEditsInTheWorkspace(Effect.Kind effect, String target, String expected) {
        assertThat(kind(access(ASK.with(Mode.ACCEPT_EDITS, false, false), effect, target)))
                .isEqualTo(expected);
    }

    @Test
    void planModeAsksOnlyAboutACommandThatItCannotJudgeAndOnlyIfSomeoneIsThere() {
        Rules all = Rules.from(Json.object("allow", List.of("Bash", "Bash(rm *)", "Edit")));
        Policy attended = new Policy(Mode.YOLO, true, true, false, all, true);
        List<String> unknown =
                List.of("pytest -q 2>&1 | tail", "npm test", "python -c pass", "cargo fmt --check", "git log --odd");
        assertThat(unknown)
                .allMatch(line -> run(attended, line) instanceof Verdict.Ask ask
                        && ask.rules().isEmpty());
        assertThat(unknown)
                .allMatch(line -> run(new Policy(Mode.YOLO, true, true, false, all), line) instanceof Verdict.Deny);
        assertThat(List.of(
                        "touch m",
                        "pytest >log",
                        "rm a.txt",
                        "cp a.txt b",
                        "sed -i s/a/b/ a.txt",
                        "git commit -am x",
                        "git stash",
                        "npm install",
                        "uv run ruff check --fix",
                        "python -m pip install x"))
                .allMatch(line -> run(attended, line) instanceof Verdict.Deny);
        assertThat(Stream.of(Effect.Kind.WRITE, Effect.Kind.ALTER, Effect.Kind.SEND)
                        .map(kind -> access(attended, kind, "x")))
                .allMatch(Verdict.Deny.class::isInstance);
    }

    @Test
    void anAddedFolderIsInsideForModesAndRules() throws IOException {
        workspace.add(workspace.folderToAdd("../lib"));
        Policy policy = ASK.with(Rules.from(Json.object(
                "allow", List.of("Edit(src/**)", "Edit(*.md)"), "deny", List.of("Read(.env)", "Edit(gen/**)"))));
        assertThat(Stream.of(
                                "cd ../lib && ls",
                                "cat away/out/src/x",
                                "echo >../lib/a.md",
                                "echo >../lib/src/x",
                                "echo >../lib/.git/config",
                                "cat ../lib/.env",
                                "echo >../lib/gen/x")
                        .map(line -> kind(run(policy, line))))
                .containsExactly("Allow", "Allow", "Allow", "Ask", "Ask", "Deny", "Deny");
        assertThat(((Verdict.Ask) run(policy, "echo >../lib/src/x")).rules())
                .containsExactly("Edit(/" + scratch.home + "/lib/src/**)");
    }
}
