package dev.wick.undo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.testing.Tmux;
import java.io.IOException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LastCopiesTest {
    private static final String GIT = "git -c user.name=t -c user.email=t@example.com ";
    private final UndoRig rig = new UndoRig();

    @AfterEach
    void close() {
        rig.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        echo only >a.log                   | mv a.log a.txt            | true          | a.txt
        echo only >a.log                   | gzip a.log                | true          | a.log.gz
        mkdir build; echo only >build/a    | mv build/a a              | true          | a
        mkdir build; echo only >build/a    | mv build out              | true          | out/a
        head -c 6000000 /dev/zero >big     | gzip big                  | true          | big.gz
        echo only >../outside              | mv ../outside inside      | true          | inside
        echo only >../outside              | cp ../outside inside      | rm ../outside | inside
        echo only >a                       | mv a b                    | echo new >a   | b
        echo only >a                       | cp a b                    | rm a          | b
        echo only >a                       | tar cf a.tar a; rm a      | echo new >a   | a.tar
        echo only >a.log; echo old >b      | mv a.log b                | true          | b
        """)
    void theLastCopyStaysAndThePreviewSaysWhy(String before, String command, String since, String heir)
            throws IOException {
        rig.user("printf '*.log\\nbuild/\\n' >.gitignore; " + before);
        rig.turn();
        rig.agent(command);
        rig.agent("echo x >other");
        rig.user(since);
        String content = rig.output("cksum " + heir);
        assertThat(rig.preview()).containsPattern("Left alone: [^\n]*" + heir + "[^\n]*only copy");
        rig.undo();
        assertThat(rig.output("cksum " + heir)).isEqualTo(content);
        assertThat(rig.scratch.has("other")).isFalse();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"mv a b", "gzip a", "cp a b", "cp -p a b", "cp a.log b", "cp ../outside b", "tar cf b.tar a"})
    void whatHasASourceIsUndoneWhole(String command) throws IOException {
        rig.user("echo '*.log' >.gitignore; echo 1 >a; echo 22 >a.log; echo 333 >../outside");
        String before = rig.tree();
        rig.turn();
        rig.agent(command);
        assertThat(rig.undo()).doesNotContain("Left alone");
        assertThat(rig.tree()).isEqualTo(before);
    }

    @Test
    void aRepositoryIsNeverPartedFromItsDotGit() throws IOException {
        Tmux.need("git");
        rig.user("git init -q lib; echo 1 >lib/f");
        rig.turn();
        rig.agent("mv lib vendor; git init -q fresh; echo 2 >fresh/f");
        String after = rig.tree();
        assertThat(rig.undo()).contains("the git repository lib was moved to vendor", "fresh is a git repository");
        assertThat(rig.tree()).isEqualTo(after);
    }

    @Test
    void aWarningIsSaidOnceForAllItsCommands() throws IOException {
        commitOneFile();
        rig.turn();
        rig.agent("echo 2 >f");
        rig.agent(GIT + "add f");
        rig.agent(GIT + "commit -qm x");
        assertThat(rig.preview()).containsOnlyOnce("Undo changes only files").contains("the index", "HEAD");
    }

    @ParameterizedTest
    @CsvSource({"commit -qam x, HEAD", "checkout -qb other, HEAD", "add f, the index", "stash -q, the stash"})
    void aMoveInGitIsWarnedOf(String command, String moved) throws IOException {
        commitOneFile();
        rig.turn();
        rig.agent("echo 2 >f");
        rig.agent("git status >/dev/null");
        assertThat(rig.preview()).doesNotContain("In git");
        rig.agent(GIT + command);
        assertThat(rig.preview()).containsPattern("!Undo changes only files[^\n]*" + moved);
    }

    @Test
    void whatCameOutOfTheStashStays() throws IOException {
        commitOneFile();
        rig.user("echo mine >f; " + GIT + "stash -q");
        rig.turn();
        rig.agent("git add -N .; git stash pop -q");
        assertThat(rig.undo()).contains("come out of git's stash");
        assertThat(rig.scratch.read("f")).isEqualTo("mine\n");
    }

    @Test
    void anExactCopyIsTheOnlyFileThatStays() throws IOException {
        rig.user("echo only >a; echo good >z");
        rig.turn();
        rig.agent("mv a b; echo broken >z");
        rig.user("echo new >a");
        rig.undo();
        assertThat(rig.output("cat a b z")).isEqualTo("new\nonly\ngood\n");
    }

    private void commitOneFile() throws IOException {
        Tmux.need("git");
        rig.user("git init -q; echo 1 >f; git add f; " + GIT + "commit -qm first");
    }

    @ParameterizedTest
    @CsvSource({"true, true", "false, true", "false, false"})
    void workFromAStashStaysOnceTheStashIsDropped(boolean byAgent, boolean isDropped) throws IOException {
        commitOneFile();
        rig.user("echo mine >f; " + GIT + "stash -q");
        rig.turn();
        rig.agent("git stash apply -q");
        rig.turn();
        if (byAgent) {
            rig.agent("git stash drop -q");
        } else if (isDropped) {
            rig.user("git stash drop -q");
        }
        rig.undo();
        assertThat(rig.scratch.read("f")).isEqualTo(isDropped ? "mine\n" : "1\n");
    }

    @Test
    void aStashThatTheTurnMadeAndTookOffKeepsNothing() throws IOException {
        commitOneFile();
        rig.user("echo mine >f");
        rig.turn();
        rig.agent(GIT + "stash -q");
        rig.agent("echo x >other");
        rig.agent("git stash pop -q");
        assertThat(rig.undo()).doesNotContain("Left alone");
        assertThat(rig.output("ls; cat f")).isEqualTo("f\nmine\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        mv a.log b                    | true
        gzip <a.log >b; rm a.log      | true
        cp a.log b; echo new >a.log   | true
        gzip <a.log >b                | rm a.log
        mv ../outside b               | true
        mv build/a b                  | true
        """)
    void whatAScriptMovedStaysToo(String script, String nextCommand) throws IOException {
        rig.user(
                "printf '*.log\\nbuild/\\n' >.gitignore; mkdir build; echo 1 >a.log; echo 2 >build/a; echo 3 >../outside");
        rig.user("touch -t 202001010000 build/a ../outside");
        rig.scratch.write("s.sh", script);
        rig.turn();
        rig.agent("sh s.sh");
        rig.agent(nextCommand);
        assertThat(rig.undo()).contains("Left alone: b");
        assertThat(rig.scratch.has("b")).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "mv src lib",
                "tar xf ../in.tar",
                "echo 1 >new; sh ../test.sh",
                "sed -i s/1/2/ src/a; rm -r build"
            })
    void everydayWorkAroundIgnoredFilesIsUndone(String command) throws IOException {
        rig.user(
                "printf '*.log\\nbuild/\\n' >.gitignore; mkdir src build; echo 1 >src/a; echo 22 >src/a.log; echo cover >c.log");
        rig.user(
                "echo old >old; touch -t 202001010000 old; tar cf ../in.tar old; rm old; echo 'echo more >>c.log' >../test.sh");
        rig.turn();
        rig.agent(command);
        assertThat(rig.undo()).doesNotContain("Left alone");
        assertThat(rig.output("cat src/a; ls new old lib/a 2>/dev/null")).isEqualTo("1\n");
    }
}
