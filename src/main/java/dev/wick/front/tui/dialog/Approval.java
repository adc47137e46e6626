package dev.wick.front.tui.dialog;

import static java.util.stream.Collectors.joining;

import com.googlecode.lanterna.input.KeyStroke;
import dev.wick.base.Phrase;
import dev.wick.front.common.YesOrNo;
import dev.wick.front.tui.term.Keys;
import dev.wick.os.device.Receipts;
import dev.wick.protocol.Answer;
import dev.wick.protocol.Question;
import dev.wick.text.Cells;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * One question's dialog, and the rules that keep anything but a deliberate key from answering it. An answer is a lone
 * key, pressed while the dialog has the focus, and followed by silence or Enter. With an input
 * method, it can also be a word such as 是, begun at such a time and sent with Enter. The dialog cannot have the focus
 * until the user's terminal has shown it.
 */
public final class Approval {
    static final long READING_TIME = 400;
    static final long TYPING_PAUSE = 1000;
    static final long SILENCE = 350;

    private static final int MAX_WORD_CHARS = 6;

    private static final long NEVER = Receipts.NEVER;

    public enum Stage {
        CHOOSING,
        CONFIRMING_ALL,
        CONFIRMING_RULE,
        EDITING_RULE,
        GIVING_REASON,
        ANSWERED
    }

    /** The draft, as far as the dialog must know it. */
    public interface Typing {
        boolean isIdle();

        long lastTypedAt();

        String text();

        void type(String text, long time);

        /** Empties the draft and returns its text. */
        String take();

        /** Puts {@code text} in the draft's place, and returns what was there. */
        String swap(String text);
    }

    private enum Focus {
        AUTOMATIC,
        DIALOG,
        DRAFT,
        /** The draft has it until Tab is pressed, because the user may still be answering another question. */
        WITHHELD
    }

    private final Question question;
    private final Typing typing;
    private final Consumer<Answer> answers;
    private Stage stage = Stage.CHOOSING;
    private Focus focus = Focus.AUTOMATIC;
    /** For the first frame that showed the present stage. */
    private Receipts.@Nullable Receipt receipt;

    private Phrase whyWithheld = Phrase.NONE;
    private long withheldUntil = NEVER;
    private boolean interrupted;
    private boolean wholeScreen;
    /** When the draft's first character was typed, if the dialog had the focus then. */
    private long wordBegunAt = Long.MIN_VALUE / 2;
    /** The rules that would be saved, one to a line. */
    private String rules;
    /** What the draft held before the rules took its place. */
    private String draftSetAside = "";
    /** The key that will take effect unless more follows. */
    private @Nullable KeyStroke chosen;

    public Approval(Question question, Typing typing, Consumer<Answer> answers) {
        this.question = question;
        this.typing = typing;
        this.answers = answers;
        this.rules = offeredRules();
    }

    String rules() {
        return rules;
    }

    private String offeredRules() {
        return String.join("\n", question.offers());
    }

    public Question question() {
        return question;
    }

    public Stage stage() {
        return stage;
    }

    /** The keys that answer now. An open question takes a message instead. */
    String letters() {
        if (stage == Stage.CONFIRMING_RULE) {
            return "ynae";
        }
        if (stage != Stage.CHOOSING && question.kind() == Question.Kind.APPROVAL) {
            return "yna";
        }
        // "r" is a no with a reason, for a call.
        return question.choices().stream()
                .map(Answer.Choice::letter)
                .collect(joining())
                .replace("!", "!r");
    }

    /** The pending answer as one of {@link #letters}, or a space. */
    char chosenLetter() {
        return chosen == null ? ' ' : letterOf(chosen);
    }

    /** Call this after each frame. The reading time runs from when the terminal has shown the dialog. */
    public void drawn(Receipts receipts, long now) {
        if (receipt == null) {
            receipt = receipts.ask(now);
        }
    }

    Phrase whyFocusIsWithheld() {
        return whyWithheld;
    }

    /** Makes the dialog take the focus only by Tab, up to the time {@code until}. */
    void withholdFocus(Phrase why, long until) {
        withheldUntil = until;
        whyWithheld = why;
        focus = Focus.WITHHELD;
    }

    boolean isFocusWithheld() {
        return focus == Focus.WITHHELD;
    }

    /** The user has stopped the turn from this screen, which ends the question. */
    public void interrupt() {
        interrupted = true;
    }

    /** The dialog is going away. Returns whether that is the doing of this screen's user. */
    boolean close() {
        keepChoiceAsText();
        if (stage == Stage.EDITING_RULE) {
            typing.swap(draftSetAside);
        }
        return stage == Stage.ANSWERED || interrupted;
    }

    boolean hasFocus(long now) {
        return couldBeRead(now) && !yieldsToDraft(now);
    }

    /** Whether typing goes to the draft for some other reason than that the dialog has only just opened. */
    boolean yieldsToDraft(long now) {
        if (stage == Stage.GIVING_REASON || stage == Stage.EDITING_RULE) {
            return true;
        }
        if (focus != Focus.AUTOMATIC) {
            return focus != Focus.DIALOG;
        }
        return !typing.isIdle() || now - typing.lastTypedAt() < TYPING_PAUSE;
    }

    /** Takes a message that was sent at {@code time} as the answer, if it can be one. Returns whether it did. */
    public boolean answerInWords(String words, long time) {
        if (!question.takesWords() || stage == Stage.ANSWERED || !couldBeRead(time) || isFocusWithheld()) {
            return false;
        }
        answer(question.answerIn(words));
        return true;
    }

    /** Whether the user wants the question on the whole screen. */
    public boolean wantsWholeScreen() {
        return wholeScreen && stage == Stage.CHOOSING && typing.isIdle();
    }

    public void useWholeScreen() {
        wholeScreen = true;
    }

    /** Whether Esc has a view or a step to leave, and so does not stop the turn. */
    public boolean canStepBack() {
        return wantsWholeScreen() || stage == Stage.CONFIRMING_ALL || stage == Stage.CONFIRMING_RULE;
    }

    public void stepBack() {
        if (stage == Stage.CHOOSING) {
            wholeScreen = false;
        } else {
            enter(Stage.CHOOSING);
        }
    }

    /** The key that the draft stands for, if Enter would answer with it. Where there are letters, a letter answers. */
    Optional<Character> wordInDraft() {
        String word = typing.text().strip();
        boolean canAnswer = stage == Stage.CHOOSING || stage == Stage.CONFIRMING_ALL || stage == Stage.CONFIRMING_RULE;
        if (!canAnswer
                || letters().isEmpty()
                || !couldBeRead(wordBegunAt)
                || word.length() > MAX_WORD_CHARS
                || !word.codePoints().allMatch(c -> Cells.width(c) == 2)) {
            return Optional.empty();
        }
        return YesOrNo.choiceIn(word)
                .map(choice -> choice.letter().charAt(0))
                .filter(letter -> "yna".indexOf(letter) >= 0);
    }

    /** Returns whether the key was used up. */
    public boolean handle(KeyStroke key) {
        if (Keys.is(key, "tab") && isFocusWithheld()) {
            focus = key.getEventTime() >= shownAt() ? Focus.DIALOG : focus;
            return true;
        }
        if (stage == Stage.ANSWERED || letters().isEmpty()) {
            return false;
        }
        dropUnseenChoice();
        if (chosen != null) {
            return afterChoice(chosen, key);
        }
        if (stage == Stage.GIVING_REASON) {
            return inReason(key);
        }
        if (stage == Stage.EDITING_RULE) {
            return inRule(key);
        }
        if (Keys.is(key, "tab")) {
            focus = yieldsToDraft(key.getEventTime()) ? Focus.DIALOG : Focus.DRAFT;
            return true;
        }
        Optional<Character> word = wordInDraft();
        if (Keys.is(key, "enter") && word.isPresent()) {
            typing.take();
            commit(word.get());
            return true;
        }
        boolean focused = hasFocus(key.getEventTime());
        if (typing.isIdle()) {
            wordBegunAt = focused && Keys.isText(key) ? key.getEventTime() : Long.MIN_VALUE / 2;
        }
        if (focused
                && Keys.isTyped(key)
                && (letters() + (stage == Stage.CHOOSING ? "v" : "")).indexOf(letterOf(key)) >= 0) {
            chosen = key;
            return true;
        }
        if (Keys.isText(key)) {
            focus = focus == Focus.DIALOG ? Focus.AUTOMATIC : focus;
        }
        return focus == Focus.DIALOG && Keys.is(key, "enter");
    }

    /** Call this only when no input is waiting to be decoded. */
    public void tick(long now) {
        if (isFocusWithheld() && now >= withheldUntil) {
            focus = Focus.AUTOMATIC;
        }
        dropUnseenChoice();
        if (chosen != null && now - chosen.getEventTime() >= SILENCE) {
            commit(letterOf(chosen));
        }
    }

    /** The next time at which the dialog acts or looks different without a key. */
    public long deadline(long now) {
        return LongStream.of(
                        chosen == null ? NEVER : Math.max(now + 5, chosen.getEventTime() + SILENCE),
                        isFocusWithheld() ? withheldUntil : NEVER,
                        shownAt() + READING_TIME,
                        typing.lastTypedAt() + TYPING_PAUSE)
                .filter(time -> time > now && time < NEVER)
                .min()
                .orElse(Long.MAX_VALUE);
    }

    private long shownAt() {
        return receipt == null ? NEVER : receipt.shownAt();
    }

    private boolean couldBeRead(long time) {
        return time - shownAt() >= READING_TIME;
    }

    /** A terminal's very first answer can show that a key which the timer let through came too early. */
    private void dropUnseenChoice() {
        if (chosen != null && !couldBeRead(chosen.getEventTime())) {
            keepChoiceAsText();
        }
    }

    private void keepChoiceAsText() {
        if (chosen != null) {
            typing.type(Keys.text(chosen), chosen.getEventTime());
            chosen = null;
        }
    }

    private boolean afterChoice(KeyStroke first, KeyStroke next) {
        chosen = null;
        if (Keys.is(next, "enter")) {
            commit(letterOf(first));
        } else if (Keys.isText(next) || Keys.is(next, "ctrl+j", "alt+enter")) {
            typing.type(Keys.text(first), first.getEventTime());
            focus = Focus.AUTOMATIC;
        }
        return Keys.is(next, "enter", "backspace");
    }

    private boolean inReason(KeyStroke key) {
        if (Keys.is(key, "enter") && !typing.isIdle()) {
            answer(new Answer(Answer.Choice.NO, typing.take()));
        } else if (Keys.is(key, "esc", "tab")) {
            enter(Stage.CHOOSING);
            focus = Focus.DIALOG;
        }
        return Keys.is(key, "enter", "esc", "tab");
    }

    /** Enter answers nothing. It shows the edited rules, and those must be read and confirmed like the offered ones. */
    private boolean inRule(KeyStroke key) {
        if (!Keys.is(key, "enter", "esc", "tab")) {
            return false;
        }
        String edited = typing.swap(draftSetAside).strip();
        if (Keys.is(key, "enter") && !edited.isEmpty()) {
            rules = edited;
        }
        enter(Stage.CONFIRMING_RULE);
        focus = Focus.DIALOG;
        return true;
    }

    private Answer yes() {
        return switch (stage) {
            case CONFIRMING_ALL -> Answer.of(Answer.Choice.ALL);
            case CONFIRMING_RULE -> new Answer(Answer.Choice.ALWAYS, rules.equals(offeredRules()) ? "" : rules);
            default -> Answer.of(Answer.Choice.YES);
        };
    }

    private void commit(char letter) {
        chosen = null;
        boolean confirming = stage != Stage.CHOOSING;
        switch (letter) {
            case 'y' -> answer(yes());
            case 'e' -> {
                if (confirming) {
                    draftSetAside = typing.swap(rules);
                    enter(Stage.EDITING_RULE);
                } else {
                    answer(Answer.of(Answer.Choice.WITH_EDITS));
                }
            }
            case 'v' -> wholeScreen = !wholeScreen;
            case 's' -> enter(Stage.CONFIRMING_RULE);
            case 'a' -> answer(Answer.of(Answer.Choice.ABORT));
            case '!' -> enter(Stage.CONFIRMING_ALL);
            case 'r' -> enter(Stage.GIVING_REASON);
            default -> {
                if (confirming) {
                    enter(Stage.CHOOSING);
                } else {
                    answer(Answer.of(Answer.Choice.NO));
                }
            }
        }
    }

    private void enter(Stage next) {
        stage = next;
        receipt = null;
    }

    private void answer(Answer answer) {
        stage = Stage.ANSWERED;
        answers.accept(answer.from(Answer.Source.SCREEN));
    }

    /** Phone keyboards start with a capital, and input methods give full-width letters. */
    public static char letterOf(KeyStroke key) {
        char c = Keys.text(key).charAt(0);
        return Character.toLowerCase(c >= '！' && c <= '～' ? (char) (c - '！' + '!') : c);
    }
}
