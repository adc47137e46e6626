package dev.wick.front.telegram;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.front.chat.ChatMarkdown;
import dev.wick.front.chat.RichText;
import dev.wick.testing.BotHtml;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class ChatMarkdownTest {
    @Test
    void markdownBecomesTelegramsTagsAndAllElseStaysText() {
        assertThat(Telegram.html(ChatMarkdown.render("""
                # Title
                Some ***very*** ~~old~~ **`code`** in __init__.py 👨‍👩‍👧 <a href="x">tag</a> [bank](http://evil.test)

                1. one
                   - nested

                > quoted

                | a | b |
                |---|---|
                | 1 | 2 |

                ```"><b>
                x < y\033[2J
                ```
                """))).isEqualTo("""
                <b>Title</b>

                Some <b><i>very</i></b> <s>old</s> <code>code</code> in __init__.py 👨‍👩‍👧 &lt;a href="x"&gt;tag&lt;/a&gt; bank (http://evil.test)

                1. one
                    • nested

                │ quoted

                <pre>a │ b
                ──┼──
                1 │ 2</pre>

                <pre>x &lt; y</pre>""");
    }

    @Property(tries = 200)
    void pagesAreAcceptableAndTogetherHoldEveryCharacter(@ForAll("markdown") String source) {
        RichText whole = ChatMarkdown.render(source);
        StringBuilder shown = new StringBuilder();
        for (RichText page : whole.pages()) {
            String text = BotHtml.visibleText(Telegram.html(page)).orElseThrow();
            assertThat(text.length()).isBetween(1, RichText.PAGE_CHARS);
            assertThat(Telegram.html(page).getBytes(UTF_8).length).isLessThan(32_768);
            assertThat(UTF_8.newEncoder().canEncode(text))
                    .as("no half of a surrogate pair")
                    .isTrue();
            shown.append(text);
        }
        assertThat(shown.toString()).isEqualTo(whole.plain());
    }

    @Provide
    Arbitrary<String> markdown() {
        return Arbitraries.of(
                        "**",
                        "*",
                        "`",
                        "```",
                        "```c\n",
                        "\n",
                        "\n\n",
                        "> ",
                        "- ",
                        "<b>",
                        "</pre>",
                        "&amp;",
                        "[a](b)",
                        "|a|\n|-|\n",
                        " word ",
                        "😀".repeat(2500),
                        "&".repeat(4100),
                        "`a` **b** ".repeat(70))
                .list()
                .ofMaxSize(30)
                .map(parts -> String.join("", parts));
    }
}
