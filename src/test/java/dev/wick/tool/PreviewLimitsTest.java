package dev.wick.tool;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.os.file.Diff;
import dev.wick.protocol.Preview;
import dev.wick.tool.agent.AskUser;
import dev.wick.tool.agent.Todo;
import java.util.List;
import org.junit.jupiter.api.Test;

class PreviewLimitsTest {
    private static final String LONG = "长\n".repeat(Diff.PREVIEW_BYTES / 3);

    private static Prepared showing(String text) {
        return new Prepared(text, List.of(), Preview.text(text), context -> Output.done("", Phrase.NONE));
    }

    @Test
    void aLongTextKeepsItsEndsAndSaysSoFirst() {
        Prepared prepared = showing("start" + LONG + "end");
        assertThat(prepared.preview().text())
                .startsWith("[This is too long")
                .contains("\nstart")
                .endsWith("end");
        assertThat(prepared.preview().text().getBytes(UTF_8).length).isLessThan(Diff.PREVIEW_BYTES + 200);
        assertThat(prepared.subject().getBytes(UTF_8).length).isLessThan(Diff.PREVIEW_BYTES + 200);
    }

    @Test
    void aTextAtTheLimitIsWhole() {
        String text = "x".repeat(Diff.PREVIEW_BYTES);
        assertThat(showing(text).preview().text()).isEqualTo(text);
    }

    @Test
    void aQuestionOrTodoListThatCannotBeShownIsRefused() {
        Json arguments =
                Json.object("question", "Which?", "options", List.of(LONG), "items", List.of(Json.object("text", "a")));
        for (Tool tool : List.of(new AskUser(), new Todo())) {
            assertThatThrownBy(() -> tool.prepare(Arguments.parse(tool.spec(), arguments.toString())))
                    .hasMessageContaining("over 256 KB");
        }
    }
}
