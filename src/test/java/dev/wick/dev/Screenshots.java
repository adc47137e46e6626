package dev.wick.dev;

import dev.wick.testing.Await;
import dev.wick.testing.ModelServer;
import dev.wick.testing.Scratch;
import dev.wick.testing.Script;
import dev.wick.testing.Tmux;
import java.io.IOException;
import java.nio.file.Path;

/** Makes the README's pictures: the built wick in tmux, with a scripted model and real tools. */
public final class Screenshots {
    private static final String SOURCE = """
        def tokens(text):
            words = text.split()
            i = 0
            while i < len(words) - 1:
                yield words[i]
                i += 1
        """;

    private Screenshots() {}

    public static void main(String[] arguments) throws IOException {
        shoot(
                "wide",
                132,
                32,
                "the parser test fails, find out why and fix it",
                "Run the test first and see how it fails, then read the code that it calls.",
                "Three words go in and two come out. The loop stops at len(words) - 1, so the last word is never yielded. The test is right; the bound is off by one.",
                """
            ## The last token is dropped

            `tokens()` stops **one word early**, because its loop ends before the last index:

            ```python
            while i < len(words) - 1:  # skips the last word
            ```

            """,
                "Fixed.");
        shoot(
                "phone",
                44,
                27,
                "解析器的测试失败了，帮我修一下",
                "先运行测试，再读代码。",
                "循环少走了一步，最后一个词丢了。",
                "`tokens()` **漏掉了最后一个词**：循环停得太早。",
                "修好了，测试已通过。");
    }

    private static void shoot(
            String name, int columns, int rows, String task, String plan, String insight, String reply, String ending)
            throws IOException {
        try (Scratch scratch = new Scratch();
                ModelServer server = new ModelServer()) {
            scratch.variables.put("COLORTERM", "truecolor");
            scratch.variables.put("LANG", name.equals("phone") ? "zh_CN.UTF-8" : "en_US.UTF-8");
            scratch.write("parser.py", SOURCE);
            scratch.write(
                    "test.py",
                    "from parser import tokens\ngot = list(tokens('a b c'))\nif len(got) != 3:\n    exit(f'FAIL expected 3 tokens, got {got}')\n");
            server.then(
                    Script.call("list_dir", "path", ".")
                            .andCall("bash", "command", "python3 test.py")
                            .andCall("read_file", "path", "parser.py")
                            .thinking(plan),
                    Script.say(reply)
                            .thinking(insight)
                            .andCall(
                                    "edit_file",
                                    "path",
                                    "parser.py",
                                    "old_string",
                                    "len(words) - 1",
                                    "new_string",
                                    "len(words)"));
            try (Tmux tmux = Tmux.wick(scratch, server, columns, rows, task)
                    .answer("python3 test.py", "y")
                    .see("edit_file parser.py")) {
                server.then(Script.bash("python3 test.py && echo 3 tokens"), Script.say(ending));
                tmux.answer("edit_file parser.py", "y").see("&& echo");
                if (name.equals("phone")) {
                    tmux.answer("&& echo", "y").see("/review");
                }
                Await.pause(800);
                String[] caret = tmux.run("display", "-p", "#{cursor_x} #{cursor_y}")
                        .strip()
                        .split(" ");
                new TerminalPicture(columns, rows)
                        .draw(
                                tmux.run("capture-pane", "-p", "-e"),
                                Integer.parseInt(caret[0]),
                                Integer.parseInt(caret[1]),
                                Path.of("docs", name + ".png"));
            }
        }
    }
}
