package dev.wick.front.tui.setup;

import static dev.wick.base.Phrase.phrase;

import com.googlecode.lanterna.input.KeyStroke;
import dev.wick.config.ProjectFiles;
import dev.wick.front.tui.dialog.Approval;
import dev.wick.front.tui.dialog.ApprovalPane;
import dev.wick.front.tui.term.Frame;
import dev.wick.front.tui.term.Keys;
import dev.wick.front.tui.term.Terminal;
import dev.wick.protocol.Answer;
import dev.wick.protocol.Preview;
import dev.wick.protocol.Question;
import dev.wick.text.Line;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Shows a project's settings before they take effect, and asks whether they may. */
public final class TrustScreen implements Approval.Typing {
    private final Terminal terminal;
    private final ApprovalPane box;
    private Answer.@Nullable Choice choice;
    private long lastTypedAt = Long.MIN_VALUE / 2;

    public TrustScreen(Terminal terminal, ProjectFiles files) {
        this.terminal = terminal;
        Question question = Question.of(
                Question.Kind.CONFIRMATION,
                phrase("Do you trust this project's settings?"),
                phrase("They can run programs and redirect requests. Answer no to go on without them."),
                Preview.text(files.describe()));
        this.box = new ApprovalPane(new Approval(question, this, answer -> choice = answer.choice()));
    }

    public Answer.Choice run() throws InterruptedException {
        while (choice == null && !terminal.hasHungUp()) {
            List<Line> rows = box.lines(
                    terminal.getTerminalSize().getColumns(),
                    terminal.getTerminalSize().getRows(),
                    Terminal.now());
            terminal.draw(new Frame(rows, 0, rows.size() - 1));
            box.approval().drawn(terminal.receipts(), Terminal.now());
            terminal.await(box.approval().deadline(Terminal.now())).forEach(this::handle);
            if (!terminal.hasPendingInput()) {
                box.approval().tick(Terminal.now());
            }
        }
        return choice == null ? Answer.Choice.ABORT : choice;
    }

    private void handle(KeyStroke key) {
        if (box.approval().handle(key)) {
            return;
        }
        if (Keys.isText(key)) {
            type(Keys.text(key), key.getEventTime());
        } else if (Keys.is(key, "esc", "ctrl+c", "ctrl+d")) {
            choice = Answer.Choice.ABORT;
        } else {
            int direction = Keys.name(key).endsWith("up") ? -1 : 1;
            boolean byPage = Keys.name(key).startsWith("pg");
            box.scrollableBody().ifPresent(body -> body.scroll(byPage ? direction * body.pageSize() : direction));
        }
    }

    /** There is no draft here: typed text only holds the focus off for a moment. */
    @Override
    public boolean isIdle() {
        return true;
    }

    @Override
    public long lastTypedAt() {
        return lastTypedAt;
    }

    @Override
    public void type(String text, long time) {
        lastTypedAt = time;
    }

    @Override
    public String take() {
        return "";
    }

    @Override
    public String swap(String text) {
        return "";
    }

    @Override
    public String text() {
        return "";
    }
}
