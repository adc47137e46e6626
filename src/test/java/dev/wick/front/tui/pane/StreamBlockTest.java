package dev.wick.front.tui.pane;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import dev.wick.text.Line;
import java.util.List;
import org.junit.jupiter.api.Test;

class StreamBlockTest {
    @Test
    void aVeryLongTextShowsOnlyItsEndAndFollowsIt() {
        StreamBlock block = new StreamBlock(width -> fail("a text this long must not be laid out whole"));
        String text = "first\n" + "😀 word\n".repeat(70_000);
        block.grow(text);
        assertThat(block.lines(80)).hasSizeLessThan(3000);
        block.grow(text + "last");
        List<String> shown = block.lines(80).stream().map(Line::text).toList();
        assertThat(shown.get(0)).contains("only its end is shown");
        assertThat(shown).doesNotContain("first").endsWith("last");
    }
}
