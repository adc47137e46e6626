package dev.wick.dev;

import dev.wick.testing.Await;
import dev.wick.testing.ModelServer;
import dev.wick.testing.Run;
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

    public static void main(String[] arguments) throws IOException, InterruptedException {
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

            """);
        shootLanding();
    }

    /** A task that has run in its own tree until its check passed, at the question that lands it. */
    private static void shootLanding() throws IOException, InterruptedException {
        try (Scratch scratch = new Scratch();
                ModelServer server = new ModelServer()) {
            prepare(scratch, "zh_CN.UTF-8");
            Run.of(
                    scratch,
                    "sh",
                    "-c",
                    "echo __pycache__ >.gitignore; git init -q; git add .; git -c user.name=wick -c user.email=wick@localhost commit -qm start");
            server.then(
                    Script.call("read_file", "path", "parser.py").thinking("先读代码。"),
                    Script.say("`tokens()` **漏掉了最后一个词**：循环停得太早。")
                            .andCall(
                                    "edit_file",
                                    "path",
                                    "parser.py",
                                    "old_string",
                                    "len(words) - 1",
                                    "new_string",
                                    "len(words)"),
                    Script.say("修好了。"));
            try (Tmux tmux = Tmux.wick(
                    scratch,
                    server,
                    44,
                    32,
                    "-w",
                    "parser",
                    "--accept-edits",
                    "--until",
                    "python3 test.py",
                    "解析器的测试失败了，帮我修一下")) {
                tmux.see("/review").say("/land").see("[y]");
                save(tmux, "phone", 44, 32);
            }
        }
    }

    private static void prepare(Scratch scratch, String locale) {
        scratch.variables.put("COLORTERM", "truecolor");
        scratch.variables.put("LANG", locale);
        scratch.write("parser.py", SOURCE);
        scratch.write(
                "test.py",
                "from parser import tokens\ngot = list(tokens('a b c'))\nif len(got) != 3:\n    exit(f'FAIL expected 3 tokens, got {got}')\n");
    }

    private static void save(Tmux tmux, String name, int columns, int rows) throws IOException {
        Await.pause(1500);
        String[] caret =
                tmux.run("display", "-p", "#{cursor_x} #{cursor_y}").strip().split(" ");
        new TerminalPicture(columns, rows)
                .draw(
                        tmux.run("capture-pane", "-p", "-e"),
                        Integer.parseInt(caret[0]),
                        Integer.parseInt(caret[1]),
                        Path.of("docs", name + ".png"));
        tmux.jvm().destroy(); // its open question would keep it alive
    }

    private static void shoot(
            String name, int columns, int rows, String task, String plan, String insight, String reply)
            throws IOException {
        try (Scratch scratch = new Scratch();
                ModelServer server = new ModelServer()) {
            prepare(scratch, "en_US.UTF-8");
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
                server.then(Script.bash("python3 test.py && echo 3 tokens"), Script.say("Fixed."));
                tmux.answer("edit_file parser.py", "y").see("&& echo");
                save(tmux, name, columns, rows);
            }
        }
    }
}
