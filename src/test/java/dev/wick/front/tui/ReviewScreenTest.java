package dev.wick.front.tui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Hunk;
import dev.wick.base.Phrase;
import dev.wick.protocol.Answer;
import dev.wick.protocol.Command;
import dev.wick.protocol.Event;
import dev.wick.protocol.Event.ToolFinished.Status;
import dev.wick.protocol.Message;
import dev.wick.protocol.Preview;
import dev.wick.protocol.PromptCommand;
import dev.wick.protocol.Question;
import dev.wick.protocol.RejectedChange;
import dev.wick.protocol.Report;
import dev.wick.session.Channel;
import dev.wick.testing.Previews;
import dev.wick.testing.Snapshots;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The work in the conversation, /review, /diff, and a long diff in the dialog. */
class ReviewScreenTest {
    private static final String PAGE_DOWN = "\033[6~";
    private static final String RIGHT = "\033[C";
    private static final String LEFT = "\033[D";
    private static final String HOME = "\033[H";
    private static final String END = "\033[F";
    private static final Hunk FIRST = new Hunk(
            11,
            2,
            11,
            2,
            List.of(
                    " def unset_key(path, key):",
                    "-    return None",
                    "+    return rewrite(path, key, quote_mode=\"always\")"));
    private static final Hunk SECOND =
            new Hunk(40, 1, 40, 3, List.of(" ", "+def rename_key(path, old, new):", "+    # 改名"));
    private static final Preview.Diff CHANGES = new Preview.Diff(
            List.of(),
            List.of(
                    new Preview.File(
                            Preview.Action.CHANGE,
                            "src/main.py",
                            Phrase.NONE,
                            3,
                            1,
                            List.of(FIRST, SECOND),
                            0,
                            Phrase.NONE),
                    new Preview.File(
                            Preview.Action.CREATE,
                            "test_rename.py",
                            Phrase.NONE,
                            1,
                            0,
                            List.of(new Hunk(0, 0, 1, 1, List.of("+import main"))),
                            0,
                            Phrase.NONE)),
            List.of());

    private final Desk desk = new Desk(40, 12);

    @BeforeEach
    void thereAreChanges() {
        desk.reports.put(Report.Topic.REVIEW, new Report.Unreviewed(7, CHANGES));
        desk.reports.put(Report.Topic.DIFF, new Report.Changes(CHANGES));
    }

    @AfterEach
    void close() {
        desk.close();
    }

    @ParameterizedTest
    @CsvSource({"40,12", "140,40"})
    void snapshots(int columns, int rows) throws IOException {
        desk.resize(columns, rows);
        work();
        String story = desk.screen();
        String list = desk.enter("/diff").screen();
        String review = desk.press("\033").enter("/review").screen();
        String comment = desk.type("ncwhy here?").screen();
        desk.press("\r", "\033", "\025")
                .pause(2000)
                .ask("write_file long.py", longDiff())
                .pause(500);
        Snapshots.match(
                "review-" + columns + "x" + rows,
                columns,
                story,
                list,
                review,
                comment,
                desk.screen(),
                desk.press("v").pause(400).screen());
    }

    @Test
    void theConversationHasEveryKindOfWorkInOrder() {
        desk.resize(80, 60);
        work();
        assertThat(desk.screen())
                .containsSubsequence(
                        "· read_file a.py, b.py · grep_files unset_key",
                        "✓ explorer-1\n   Find the callers.",
                        "? Which style?\n   › snake",
                        "✓ src/main.py  +3 -1",
                        "+ def rename_key",
                        "⊘ rm -rf build  refused\n   keep the cache",
                        "⊘ read_file .env  denied\n   This call did not run. A rule denies it.",
                        "✗ pytest -q  exit 1\n   FAILED test_rename.py::test_missing\n   1 failed, 2 passed",
                        "✓ 2 files +4 -1 · 0s · $0.002 · /review");
    }

    @Test
    void verdictsAndCommentsAreSentAfterTheLastHunk() {
        desk.enter("/review").type("ycuse a dict").press("\r").type("n");
        assertThat(desk.commands).isEmpty();
        desk.press(LEFT);
        assertThat(desk.screen()).contains("✗ review 2/3", "› use a dict");
        desk.press(RIGHT).type("Ｄ");
        assertThat(desk.commands)
                .containsExactly(new Command.Review(
                        7,
                        List.of(
                                new RejectedChange("src/main.py", List.of(SECOND)),
                                new RejectedChange("test_rename.py", List.of())),
                        List.of(),
                        "src/main.py:41-42 (`def rename_key(path, old, new):`): use a dict"));
    }

    @Test
    void enterEndsEarlyAndEscapeOnlyKeepsTheComments() {
        desk.enter("/review").type("a").press("\r");
        assertThat(desk.commands).containsExactly(new Command.Review(7, List.of(), List.of("test_rename.py"), ""));

        desk.enter("/review").type("cwhy").press("\r").type("n").press("\033").pause(500);
        assertThat(desk.commands).hasSize(1);
        assertThat(desk.draft()).startsWith("src/main.py:12 ").endsWith(": why");
    }

    @Test
    void aKeyForTheReviewNeverAnswersADialogThatOpensOverIt() {
        desk.enter("/review")
                .pause(2000)
                .ask("bash", new Preview.Command("rm x"))
                .pause(2000)
                .type("y")
                .pause(2000);
        assertThat(desk.commands).isEmpty();
        assertThat(desk.screen()).contains("review 2/3", "Press Tab");
    }

    @Test
    void theUsersOwnReviewCommandHasItsSourceInFront() {
        desk.prompts.add(new PromptCommand("review", "user", Phrase.NONE));
        desk.enter("/user:review this");
        assertThat(desk.commands).containsExactly(new Command.Say("/user:review this"));
    }

    @Test
    void sixtyLinesAreReadWholeAndApprovedWithinFourteenKeys() {
        desk.ask("write_file long.py", longDiff()).pause(500);
        StringBuilder seen = new StringBuilder(desk.screen());
        int keys = 1;
        for (; !desk.screen().contains(" end\n") && keys < 99; keys++) {
            seen.append(desk.press(PAGE_DOWN).screen());
        }
        desk.type("y").pause(400);
        assertThat(keys).isLessThanOrEqualTo(14);
        assertThat(desk.commands).singleElement().isInstanceOf(Command.Respond.class);
        IntStream.range(0, 60).forEach(n -> assertThat(seen).contains("value_" + n + " ", "n=" + n + ")"));
    }

    @Test
    void aDialogJumpsToHunksAndToItsEnds() {
        List<String> filler = Collections.nCopies(20, "+filler");
        desk.ask("edit_file a", Previews.edit(new Hunk(1, 0, 1, 20, filler), new Hunk(50, 0, 70, 20, filler), FIRST))
                .pause(500);
        assertThat(desk.press(RIGHT).screen()).contains("line 70");
        assertThat(desk.press(END).screen()).contains("rewrite");
        assertThat(desk.press(HOME).screen()).doesNotContain("↑");
        assertThat(desk.commands).isEmpty();
    }

    @Test
    void homeShowsTheStartOfTheLastReplyAndEndTheBottom() {
        desk.publish(new Event.TurnStarted())
                .reply("", "earlier")
                .reply("", "TOP\n\n" + "line\n\n".repeat(30) + "BOTTOM");
        assertThat(desk.press(HOME).screen()).startsWith("TOP");
        assertThat(desk.press(END).screen()).contains("BOTTOM");
        assertThat(desk.commands).isEmpty();
    }

    private static Preview longDiff() {
        List<String> lines = IntStream.range(0, 60)
                .mapToObj(n -> "+        value_" + n + " = compute(first_argument, second, n=" + n + ")")
                .toList();
        return Preview.Diff.of(new Preview.File(
                Preview.Action.EDIT,
                "long.py",
                Phrase.NONE,
                60,
                0,
                List.of(new Hunk(0, 0, 1, 60, lines)),
                0,
                Phrase.NONE));
    }

    private void work() {
        desk.publish(new Event.TurnStarted(), new Event.UserSaid("add rename_key, with tests", List.of()));
        desk.reply("The tests come first.", "I'll mirror unset_key.");
        for (String read : List.of("read_file a.py", "read_file b.py", "grep_files unset_key")) {
            call(read.split(" ", 2)[0], Preview.text(read.split(" ", 2)[1]));
            finish(Status.DONE, "", "");
        }
        call("spawn_sub_agent", Preview.text("explorer"));
        Channel explorer = new Channel(desk.bus, "explorer-1");
        explorer.publish(new Event.AgentStarted("main", "c"));
        explorer.publish(new Event.UserSaid("Find the callers.", List.of()));
        finish(Status.DONE, "reported", "");
        call("ask_user", Preview.text("Which style?"));
        answer(Question.Kind.OPEN, "Which style?", new Answer(Answer.Choice.YES, "2"));
        finish(Status.DONE, "answered", "");
        Preview.File edit = new Preview.File(
                Preview.Action.EDIT, "src/main.py", Phrase.NONE, 3, 1, List.of(FIRST, SECOND), 0, Phrase.NONE);
        desk.publish(new Event.ToolCalled("c", "edit_file", "src/main.py", Preview.Diff.of(edit)));
        finish(Status.DONE, "+3 -1", "");
        call("bash", new Preview.Command("rm -rf build"));
        answer(Question.Kind.APPROVAL, "rm -rf build", new Answer(Answer.Choice.NO, "keep the cache"));
        finish(Status.REFUSED, "refused", "words for the model");
        call("read_file", Preview.text(".env"));
        finish(Status.REFUSED, "denied", "This call did not run. A rule denies it.");
        call("bash", new Preview.Command("pytest -q"));
        finish(
                Status.FAILED,
                "exit 1",
                "collected 3 items\nFAILED test_rename.py::test_missing\n=====\n1 failed, 2 passed\n[exit status 1]");
        desk.publish(
                new Event.ChangesCounted(2, 4, 1, 0), new Event.TurnEnded(Event.TurnEnded.Outcome.DONE, Phrase.NONE));
    }

    private void call(String name, Preview preview) {
        desk.publish(new Event.ToolCalled("c", name, preview.text(), preview));
    }

    private void answer(Question.Kind kind, String text, Answer answer) {
        Question question = new Question(
                "q",
                kind,
                Phrase.plain("t"),
                Phrase.NONE,
                Phrase.NONE,
                Preview.text(text),
                List.of("camel", "snake"),
                false,
                new Question.Call("main", "c"));
        desk.publish(new Event.Asked(question), new Event.Answered("q", answer));
    }

    private void finish(Status status, String brief, String text) {
        Message.ToolResult result = new Message.ToolResult("c", text, List.of(), status != Status.DONE);
        desk.publish(new Event.ToolFinished(result, status, Phrase.plain(brief), 0, List.of(), "[exit status 1]"));
    }
}
