package dev.wick.front.phone;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Hunk;
import dev.wick.base.Phrase;
import dev.wick.protocol.Preview;
import dev.wick.protocol.Question;
import dev.wick.testing.Previews;
import dev.wick.text.Sanitizer;
import java.util.List;
import org.junit.jupiter.api.Test;

class QuestionNoticeTest {
    private static QuestionNotice about(String command, boolean dangerous) {
        Preview preview = new Preview.Command(command);
        return QuestionNotice.of(
                "shop",
                new Question(
                        "q",
                        Question.Kind.APPROVAL,
                        Phrase.plain("bash"),
                        Phrase.NONE,
                        Phrase.NONE,
                        preview,
                        List.of(),
                        dangerous,
                        Question.Call.NONE));
    }

    @Test
    void yesStandsBesideAllThatItAllows() {
        assertThat(about("touch a\u202Eb\033[2J", false))
                .isEqualTo(new QuestionNotice(
                        "shop: bash\n" + Sanitizer.escaped("touch a\u202Eb\033[2J"),
                        QuestionNotice.Buttons.YES_AND_NO));
        Preview diff = Previews.edit(new Hunk(1, 2, 1, 2, List.of(" same", "-old", "+new")));
        assertThat(QuestionNotice.of(
                        "shop", Question.of(Question.Kind.APPROVAL, Phrase.plain("edit_file a"), Phrase.NONE, diff)))
                .isEqualTo(new QuestionNotice("shop: edit_file a\n-old\n+new", QuestionNotice.Buttons.YES_AND_NO));
    }

    @Test
    void thereIsNoYesForWhatIsDangerousOrDoesNotFit() {
        List<QuestionNotice> notices = List.of(
                about("rm -rf build", true),
                about("echo " + "x".repeat(300), false),
                about("echo " + "文".repeat(150), false),
                about("true" + "\n".repeat(20) + "touch hidden", false),
                QuestionNotice.of(
                        "shop",
                        Question.of(Question.Kind.PROPOSAL, Phrase.plain("Accept?"), Phrase.NONE, Preview.text(""))));
        assertThat(notices).allSatisfy(notice -> {
            assertThat(notice.offersYes()).isFalse();
            assertThat(notice.offersNo()).isTrue();
            assertThat(notice.body())
                    .startsWith("shop: ")
                    .contains("Open Termux")
                    .hasSizeLessThan(300);
        });
    }
}
