package dev.wick.tool;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wick.base.Json;
import dev.wick.testing.Scratch;
import dev.wick.tool.search.GlobFiles;
import dev.wick.tool.search.LineSearch;
import dev.wick.tool.web.HttpTool;
import dev.wick.tool.web.ReadablePage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.charset.Charset;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import okio.Buffer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Patterns and pages that are small, but would take all memory or time. */
class ToolLimitsTest {
    private final Scratch scratch = new Scratch();

    @AfterEach
    void close() {
        scratch.close();
    }

    private static String page(String html) throws IOException {
        return ReadablePage.of(html.getBytes(UTF_8), null, "http://127.0.0.1/");
    }

    private static String run(Tool tool, Object... arguments) throws Exception {
        return tool.prepare(Arguments.parse(tool.spec(), Json.object(arguments).toString()))
                .body()
                .run(Prepared.Context.detached(path -> false))
                .text();
    }

    @Test
    void aPatternIsMeasuredWithItsCountsWrittenOut() throws ToolException {
        for (String pattern :
                List.of("((a{1000}){1000}){1000}", "(abc){1,999}", "a{900}b{900}c{900}", "a".repeat(2001))) {
            assertThatThrownBy(() -> new LineSearch(pattern))
                    .hasMessageContainingAll("over 2000 characters", "Use + or *");
        }
        assertThatThrownBy(() -> new LineSearch("(".repeat(51) + ")".repeat(51)))
                .hasMessageContaining("over 50 groups");
        for (String pattern : List.of(
                "[(a]{1000}",
                "(".repeat(50) + "a" + ")".repeat(50),
                "\\(?".repeat(60) + "a",
                "(|){660}",
                "a?".repeat(1000))) {
            assertThat(new LineSearch(pattern).in("a".repeat(1000).getBytes(UTF_8), 9))
                    .hasSize(1);
        }
    }

    @Test
    void aSearchThatRunsOutOfTimeSaysWhere() throws ToolException {
        assertThat(new LineSearch("[ab]$", Duration.ZERO).in(("a\n" + "ac".repeat(50_000)).getBytes(UTF_8), 9))
                .extracting(hit -> hit.number() + ":" + hit.line())
                .containsExactly(
                        "1:a", "2:[Not searched from here on: this file took over 0 s. Use a simpler pattern.]");
    }

    @Test
    void bracesMayNotMultiplyWithoutEnd() {
        assertThatThrownBy(() ->
                        run(new GlobFiles(scratch.workspace(), scratch.environment()), "pattern", "{a,b}".repeat(40)))
                .hasMessageContainingAll("over 64 alternatives", "fewer braces");
    }

    @Test
    void aPageWhoseTagsOrLinksMultiplyIsCut() throws IOException {
        String unclosed =
                IntStream.range(0, 12).mapToObj(i -> "<b id=" + i + ">").collect(joining());
        assertThat(page("<p>" + unclosed + "<p>x".repeat(20_000)))
                .startsWith("[Only the first 200000 tags")
                .contains("x\n");
        assertThat(page("<base href=http://127.0.0.1/" + "a".repeat(1900) + "/>" + "<a href=b>x</a>".repeat(4000)))
                .startsWith("[Only the first 5 MB of text")
                .hasSizeLessThan(6 << 20);
    }

    @Test
    void aDeepPageKeepsItsTextAndAPageMayNameItsCharset() throws IOException {
        assertThat(page("<div>".repeat(20_000) + "deep<nav>menu</nav><p hidden>no"))
                .isEqualTo("deep");
        assertThat(ReadablePage.of(
                        "<meta charset=gbk><p>端口".getBytes(Charset.forName("GBK")), null, "http://127.0.0.1/"))
                .isEqualTo("端口");
        assertThat(page("<meta charset=utf-16><p>端口")).isEqualTo("端口");
    }

    @Test
    void aBodyIsMeasuredUnpackedAndRedirectsEnd() throws Exception {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (GZIPOutputStream out = new GZIPOutputStream(packed)) {
            out.write("x".repeat(6 << 20).getBytes(UTF_8));
        }
        try (MockWebServer site = new MockWebServer()) {
            site.start(InetAddress.getByName("127.0.0.1"), 0);
            site.enqueue(new MockResponse.Builder()
                    .setHeader("Content-Encoding", "gzip")
                    .body(new Buffer().write(packed.toByteArray()))
                    .build());
            IntStream.rangeClosed(0, 10)
                    .forEach(i -> site.enqueue(new MockResponse.Builder()
                            .code(302)
                            .setHeader("Location", "/")
                            .build()));
            Tool get = new HttpTool(scratch.environment(), false);
            String url = "http://127.0.0.1:" + site.getPort();
            assertThat(run(get, "url", url))
                    .contains("[Only the first 5 MB were read.]")
                    .hasSizeLessThan(6 << 20);
            assertThatThrownBy(() -> run(get, "url", url)).hasMessageContaining("10 redirects");
        }
    }
}
