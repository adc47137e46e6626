package dev.wick.tool.web;

import dev.wick.base.Resources;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Iterator;
import java.util.Set;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.nodes.TextNode;
import org.jsoup.parser.Parser;
import org.jsoup.parser.StreamParser;
import org.jsoup.select.NodeFilter;
import org.jspecify.annotations.Nullable;

/** A web page as Markdown-like text: headings, lists, links and code, without scripts or navigation. */
public final class ReadablePage implements NodeFilter {
    /** Tags and attributes. The parser copies unclosed tags into each later paragraph, so size alone bounds nothing. */
    private static final int MAX_MARKUP = 200_000;

    private static final int MAX_TEXT_CHARS = 5 << 20;
    private static final int MAX_ADDRESS_CHARS = 2000;
    /** A page must name its charset near its start. */
    private static final int CHARSET_SEARCH_BYTES = 8192;

    private static final Set<String> LEFT_OUT = Set.of("script", "style", "noscript", "template", "svg", "nav");
    private final StringBuilder text = new StringBuilder();
    private int inCode;
    /** Where the latest link starts in {@link #text}. A link that shows no words is left out. */
    private int linkStart;

    private ReadablePage() {}

    static Charset asInBrowsers(Charset named) {
        return Charset.forName(
                Resources.json("browser-encodings.json").get(named.name()).text(named.name()));
    }

    /** A null {@code charset} leaves it to the page. */
    public static String of(byte[] html, @Nullable Charset charset, String url) throws IOException {
        Charset found = Jsoup.parse(
                        new ByteArrayInputStream(html, 0, CHARSET_SEARCH_BYTES),
                        charset == null ? null : charset.name(),
                        url)
                .charset();
        // A label in the page itself could not have been read if the page were in UTF-16.
        if (charset == null && found.name().startsWith("UTF-16") && html.length > 1 && html[0] >= 0) {
            found = StandardCharsets.UTF_8;
        }
        try (StreamParser parser = new StreamParser(Parser.htmlParser())
                .parse(new String(html, asInBrowsers(found)).replaceFirst("^\uFEFF", ""), url)) {
            int markup = 0;
            for (Iterator<Element> elements = parser.iterator(); markup <= MAX_MARKUP && elements.hasNext(); ) {
                markup += 1 + elements.next().attributesSize();
            }
            return (markup > MAX_MARKUP ? "[Only the first " + MAX_MARKUP + " tags and attributes were read.]\n" : "")
                    + textOf(parser.document(), url);
        }
    }

    private static String textOf(Document document, String url) {
        if (document.baseUri().length() > MAX_ADDRESS_CHARS) {
            document.setBaseUri(url);
        }
        ReadablePage page = new ReadablePage();
        document.body().filter(page);
        String note = page.text.length() > MAX_TEXT_CHARS
                ? "[Only the first " + (MAX_TEXT_CHARS >> 20) + " MB of text were read.]\n"
                : "";
        return note + (document.title() + "\n\n" + page.text.toString().strip()).strip();
    }

    @Override
    public FilterResult head(Node node, int depth) {
        if (text.length() > MAX_TEXT_CHARS) {
            return FilterResult.STOP;
        }
        if (node instanceof Element element
                && depth > 0
                && (LEFT_OUT.contains(element.normalName()) || element.hasAttr("hidden"))) {
            return FilterResult.SKIP_ENTIRELY;
        }
        if (node instanceof TextNode words) {
            text.append(inCode > 0 ? words.getWholeText() : flowing(words));
        } else if (node instanceof Element element) {
            breakAround(element);
            String tag = element.normalName();
            inCode += tag.equals("pre") ? 1 : 0;
            linkStart = tag.equals("a") ? text.length() : linkStart;
            text.append(markFor(tag));
        }
        return FilterResult.CONTINUE;
    }

    private String flowing(TextNode words) {
        boolean atLineStart = text.isEmpty() || Character.isWhitespace(text.charAt(text.length() - 1));
        return atLineStart ? words.text().stripLeading() : words.text();
    }

    /** What starts such an element in Markdown. */
    private static String markFor(String tag) {
        return switch (tag) {
            case "h1", "h2", "h3", "h4", "h5", "h6" -> "#".repeat(tag.charAt(1) - '0') + " ";
            case "li" -> "- ";
            case "pre" -> "```\n";
            case "td", "th" -> "| ";
            default -> "";
        };
    }

    @Override
    public FilterResult tail(Node node, int depth) {
        if (node instanceof Element element) {
            if (element.normalName().equals("pre")) {
                inCode--;
                text.append("\n```");
            } else if (element.normalName().equals("a")
                    && element.attr("href").length() <= MAX_ADDRESS_CHARS
                    && !text.substring(linkStart).isBlank()
                    && element.absUrl("href").startsWith("http")
                    && !element.attr("href").startsWith("#")) {
                text.append(" (").append(element.absUrl("href")).append(')');
            }
            breakAround(element);
        }
        return FilterResult.CONTINUE;
    }

    private void breakAround(Element element) {
        boolean cell = element.normalName().matches("t[dh]");
        if (!text.isEmpty()
                && text.charAt(text.length() - 1) != '\n'
                && (element.isBlock() || element.normalName().equals("br"))) {
            text.append(cell ? ' ' : '\n');
        }
    }
}
