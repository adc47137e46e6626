package dev.wick.policy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.testing.Cli;
import dev.wick.testing.Scratch;
import dev.wick.testing.Script;
import dev.wick.testing.Tmux;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SecretFilesTest {
    private static final String SECRET = "hunter2";
    private static final String TOKEN = "ghp_MadeUp0123456789abcdef";

    private final Cli cli = new Cli();
    private final Scratch scratch = cli.scratch;

    @BeforeEach
    void write() {
        Stream.of(".env", "api/.env.production", ".npmrc", "deploy/id_rsa", "certs/server.key")
                .forEach(name -> scratch.write(name, "PORT=1\nPASSWORD=" + SECRET + "\n"));
        scratch.write(".env.example", "PORT=VISIBLE\n");
    }

    @AfterEach
    void close() {
        cli.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "cat .env",
                "head <.npmrc",
                "cat .env*",
                "cd api && tail .env.production",
                "grep PASS deploy/*",
                "cat link",
                "timeout 5 grep -r PASS .",
                "diff .env .env.example"
            })
    void aCommandThatWouldShowOneAsks(String line) throws IOException {
        Files.createSymbolicLink(scratch.work.resolve("link"), Path.of(".env"));
        assertThat(cli.results("--accept-edits", Script.bash(line)))
                .singleElement()
                .asString()
                .contains("did not run");
    }

    @Test
    void theFileToolsAskEvenWhenEditsAreAllowed() {
        assertThat(cli.results(
                        "--accept-edits",
                        Script.call("read_file", "path", "certs/server.key"),
                        Script.call("edit_file", "path", ".env", "old_string", "PORT=1", "new_string", "PORT=2"),
                        Script.call("edit_file", "path", ".env", "old_string", "PASSWORD=wrong", "new_string", "x"),
                        Script.call("grep_files", "pattern", "PASS", "path", ".env")))
                .hasSize(4)
                .allMatch(result -> result.contains("did not run"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "grep -r P .",
                "grep -rh --include='*' -- P",
                "grep -rn P . | sort",
                "rg --hidden -g '*' P .",
                "diff -rN . ../project/empty"
            })
    void aSearchPassesOverThemUnaskedAndSaysSo(String line) throws IOException {
        if (line.startsWith("rg")) {
            Tmux.need("rg");
        }
        Files.createDirectory(scratch.work.resolve("empty"));
        assertThat(cli.results("--accept-edits", Script.bash(line), Script.call("grep_files", "pattern", "P")))
                .hasSize(2)
                .allSatisfy(result -> assertThat(result)
                        .contains("VISIBLE", "Not searched", "id_rsa")
                        .doesNotContain(SECRET));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "* text=auto diff", ".env* diff=dotenv", "* diff=cpp"})
    void gitShowsNoLineOfOneThatItTracksOrOnceTracked(String attributes) {
        Tmux.need("git");
        scratch.write(".gitattributes", attributes + "\n");
        // Such an attribute hides the examples too.
        String ordinary = attributes.isEmpty() ? ".env.example" : "plain.txt";
        scratch.write(ordinary, "PORT=VISIBLE\n");
        String git = "git -c user.name=t -c user.email=t@example.com ";
        cli.results(
                "--yolo",
                Script.bash("git init -q; git add -A; " + git + "commit -qm one; echo PORT=VISIBLE2 | tee -a .env >>"
                        + ordinary));
        assertThat(cli.results(
                        "--accept-edits",
                        Script.bash("git log -p"),
                        Script.bash("git diff"),
                        Script.bash("git grep P")))
                .hasSize(3)
                .allSatisfy(result -> assertThat(result).contains("VISIBLE").doesNotContain(SECRET));
        cli.results("--yolo", Script.bash("git rm -q --cached .env; " + git + "commit -qm two"));
        assertThat(cli.results(
                        "--accept-edits",
                        Script.bash("git log -p"),
                        Script.bash("git show"),
                        Script.bash("git log -1 --format=%s")))
                .noneMatch(result -> result.contains(SECRET))
                .last()
                .asString()
                .startsWith("two");
    }

    @Test
    void namesExamplesAndAFolderCalledEnvAreFree() {
        scratch.write("py/.env/pyvenv.cfg", "home");
        assertThat(cli.results(
                        "--accept-edits",
                        Script.bash("ls -l .env && test -f .env && cat .env.example py/.env/pyvenv.cfg"),
                        Script.call("write_file", "path", "new/.env", "content", "A=1")))
                .noneMatch(result -> result.contains("did not run"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"--yolo", "--allow=Read(.env)"})
    void yoloOrARuleAllowsThem(String flag) {
        assertThat(cli.results(
                        flag,
                        Script.call("read_file", "path", ".env"),
                        Script.bash("cat .env"),
                        Script.bash("grep -r PASS .")))
                .hasSize(3)
                .allMatch(result -> result.contains(SECRET));
    }

    @Test
    void aFolderOfKeysInTheWorkspaceIsOneToo() {
        scratch.variables.put("HOME", scratch.work.toString());
        scratch.write(".aws/credentials", "PASSWORD=" + SECRET);
        assertThat(cli.results(
                        "--accept-edits",
                        Script.call("read_file", "path", ".aws/credentials"),
                        Script.bash("grep -r PASS ."),
                        Script.bash("grep -r PASS .aws"),
                        Script.call("grep_files", "pattern", "PASS")))
                .hasSize(4)
                .noneMatch(result -> result.contains(SECRET));
    }

    @Test
    void secretVariablesAndPasswordsInAddressesAreMaskedAndOrdinaryValuesAreNot() {
        scratch.variables.putAll(Map.of(
                "GITHUB_TOKEN",
                TOKEN,
                "DB_PASSWORD",
                "with \"quotes\" and \\ 42",
                "DATABASE_URL",
                "postgres://app:MadeUpPassword42@db/app",
                "PGPASSWORD",
                "development",
                "SHORT_TOKEN",
                "abc123",
                "TOKENIZERS_PARALLELISM",
                "not-at-all-please",
                "SSL_KEY",
                "/etc/passwd"));
        scratch.write(
                "notes",
                "https://me:S3cretPw9@git.example/a postgres://app:password@db redis://:${REDIS_PASSWORD}@db http://h:8080?to=a@b.example");
        List<String> results = cli.results("--yolo", Script.bash("env"), Script.call("read_file", "path", "notes"));
        assertThat(results.get(0))
                .contains(
                        "GITHUB_TOKEN=[masked GITHUB_TOKEN]",
                        "DB_PASSWORD=[masked",
                        "@db/app",
                        "=development",
                        "=abc123",
                        "=not-at-all-please",
                        "=/etc/passwd")
                .doesNotContain("MadeUpPassword42");
        assertThat(results.get(1))
                .contains(
                        "https://me:[masked password]@git.example/a",
                        ":password@db",
                        "${REDIS_PASSWORD}",
                        "8080?to=a@b");
        assertThat(scratch.read(scratch.logs().get(0).toString())).doesNotContain(TOKEN, "S3cretPw9");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "URL=jdbc:postgresql://h/db?user=u&password=MadeUp77xx",
                "URL=postgres://u:MadeUp#99@h/db",
                "GITHUB_TOKEN_WORK=MadeUp0123456789",
                "SSHPASS=MadeUp0123456789",
                "SLACK_WEBHOOK_URL=https://h/MadeUp012345",
                "SECRET_KEY=MadeUp$(=2!x&0123456789"
            })
    void otherFormsOfSecretAreMasked(String variable) {
        scratch.variables.put(variable.split("=", 2)[0], variable.split("=", 2)[1]);
        assertThat(cli.results("--yolo", Script.bash("env")).get(0))
                .contains("[masked")
                .doesNotContain("MadeUp");
    }

    @Test
    void codeThatOnlyLooksLikeASecretIsNotMasked() {
        scratch.variables.put("OAUTH_TOKEN_URL", "https://h/oauth2/token");
        scratch.write(
                "a.py",
                "f'pg://{s.USER}:{s.PASSWORD}@h' f'pg://u:{quote(pw)}@h' docker://alpine:3.19.1-r0@sha256:ab https://h/oauth2/token\n"
                        + "h/x?password={env['PW']} h/x?password=your_password\nsrc/main/java/com/example/payments/security/crypto/PemKeyLoader.java: MARK = '-----BEGIN PRIVATE KEY-----'\nSUM = '"
                        + "0123abcd".repeat(8) + "'\n");
        assertThat(cli.results("--yolo", Script.call("read_file", "path", "a.py"))
                        .get(0))
                .contains("SUM")
                .doesNotContain("[masked");
    }

    @Test
    void onlyTheUsersOwnWordsAttachAFile() {
        Stream.of("own", "piped", "template", "trusted")
                .forEach(name -> scratch.write(name + ".txt", "TEXT OF " + name));
        scratch.write(".claude/commands/look.md", "See @template.txt and $ARGUMENTS");
        scratch.write("../.claude/commands/mine.md", "See @trusted.txt");
        cli.input = "+ see @piped.txt".getBytes(UTF_8);
        cli.server.then(Script.say("ok"), Script.say("ok"));
        cli.deepseek("/look @own.txt");
        assertThat(cli.server.last().toString())
                .contains("TEXT OF own", "see @piped.txt")
                .doesNotContain("TEXT OF piped", "TEXT OF template");
        cli.deepseek("/mine");
        assertThat(cli.server.last().toString()).contains("TEXT OF trusted").doesNotContain("TEXT OF piped");
    }

    @Test
    void aNotificationHoldsNoMarkupOrEscape() {
        scratch.program("notify-send", "printf '%s|' \"$@\" >\"$HOME/shown\"");
        cli.results("--accept-edits", Script.call("notify", "title", "a\u001b]0;", "message", "<a href=x>\\074b & c"));
        assertThat(scratch.read("../shown")).isEqualTo("--|a ]0;|&lt;a href=x&gt;\\\\074b &amp; c|");
    }

    @Test
    void aSecretIsMaskedInPartsToo() {
        scratch.variables.put("AUTHORIZATION", "Bearer 0123456789abcdefghijKLMN");
        scratch.variables.put(
                "SIGNING_KEY",
                "-----BEGIN-----\nMIIEvQIBADANBgkqhkiG9w0BAQEF\nAASCBKcwggSjAgEAAoIBAQC7VJTU\n-----END-----");
        assertThat(cli.results("--yolo", Script.bash("env | tr ' ' '\\n' | sort"))
                        .get(0))
                .contains("Bearer")
                .doesNotContain("0123456789abcdefghij", "MIIEvQ", "AASCBK");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'permissions': {'Deny': ['Read(a)']}}",
                "{'permission': {'deny': ['Read(a)']}}",
                "{'deny': ['Read(a)']}"
            })
    void aMisspeltListOfRestrictionsStopsWick(String settings) {
        scratch.write(".wick/config.json", settings.replace('\'', '"'));
        assertThat(cli.deepseek("go").err()).contains("where they would not apply");
        assertThat(cli.server.count()).isZero();
    }

    @Test
    void aBuildToolsSettingsInTheHomeFolderAreOneToo() {
        scratch.variables.put("HOME", scratch.work.toString());
        scratch.write(".m2/settings.xml", "<password>" + SECRET);
        scratch.write("app/settings.xml", "VISIBLE");
        assertThat(cli.results(
                        "--accept-edits",
                        Script.call("read_file", "path", ".m2/settings.xml"),
                        Script.bash("cat .m2/*.xml"),
                        Script.bash("grep -r password ."),
                        Script.call("grep_files", "pattern", "password"),
                        Script.call("read_file", "path", "app/settings.xml")))
                .noneMatch(result -> result.contains(SECRET))
                .last()
                .asString()
                .contains("VISIBLE");
    }

    @Test
    void aPrivateKeyIsMaskedWhateverItsFileIsCalled() {
        String line = "MadeUp+0123/".repeat(5) + "abcd";
        String key = "-----BEGIN OPENSSH PRIVATE KEY-----\n" + line + "\n" + line
                + "\nMadeUp+End==\n-----END OPENSSH PRIVATE KEY-----\n";
        String hash = "0123abcd".repeat(8);
        scratch.write("keys/prod", key + hash);
        scratch.write(
                "keys/Key.java", "\"" + key.replace(line, line + "\n" + line).replace("\n", "\\n\" +\n  \"") + "\";");
        scratch.write("keys/account.json", "{\"private_key\": \"" + key.replace("\n", "\\n") + "\"}");
        List<String> results = cli.results(
                "--accept-edits",
                Script.call("read_file", "path", "keys/prod"),
                Script.call("read_file", "path", "keys/prod", "offset", 3),
                Script.bash("head -n 2 keys/prod"),
                Script.bash("cat keys/Key.java"),
                Script.bash("tail -n 4 keys/prod"),
                Script.bash("grep -rn . keys"),
                Script.call("read_file", "path", "keys/account.json"),
                Script.call("grep_files", "pattern", "abcd", "path", "keys"));
        assertThat(results).allSatisfy(result -> assertThat(result).doesNotContain("MadeUp+"));
        assertThat(results.get(0)).contains(hash, "[masked private key]");
    }
}
