package dev.wick.front.common;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.os.Environment;
import dev.wick.os.file.Workspace;
import dev.wick.testing.Scratch;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class InputMethodTest {
    private static String withSlash(String text) {
        return InputMethod.withSlash(text, Set.of("quit", "btw")::contains);
    }

    @Test
    void aWideSlashCountsOnlyBeforeACommand() {
        assertThat(withSlash("／quit")).isEqualTo("/quit");
        assertThat(withSlash("／ｑｕｉｔ")).isEqualTo("/quit");
        assertThat(withSlash("、btw\u3000为什么？")).isEqualTo("/btw\u3000为什么？");
        for (String text : List.of("、", "、然后运行测试", "／quite right", " ／quit", "／ｘ")) {
            assertThat(withSlash(text)).isEqualTo(text);
        }
    }

    @Test
    void aWideExclamationMarkCountsOnlyBeforeWhatAShellWouldRun() {
        try (Scratch scratch = new Scratch()) {
            Environment environment = scratch.environment();
            for (String command : List.of("ls -l 文档", "ls|wc", "cd src && make", "./build.sh", "CI=1 make")) {
                assertThat(InputMethod.withShellMark("！" + command, environment))
                        .isEqualTo("!" + command);
            }
            for (String text : List.of("！", "！！", "！重要：不要删除 a/b", "！README 有错", "！注意/小心")) {
                assertThat(InputMethod.withShellMark(text, environment)).isEqualTo(text);
            }
        }
    }

    @Test
    void aWideAtSignCountsOnlyBeforeAFile() throws IOException {
        try (Scratch scratch = new Scratch()) {
            scratch.write("a.txt", "");
            scratch.write("说明 1.md", "");
            Workspace workspace = new Workspace(scratch.work, scratch.home);
            for (String rest : List.of("a.txt", "a.txt请看", "a.txt, please", "\"说明 1.md\" 呢")) {
                assertThat(InputMethod.withMention("＠" + rest, workspace)).isEqualTo("@" + rest);
            }
            for (String text : List.of("＠", "＠张三 请看", "＠a.txts", "看＠a.txt")) {
                assertThat(InputMethod.withMention(text, workspace)).isEqualTo(text);
            }
        }
    }
}
